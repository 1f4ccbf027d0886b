from ccds_spark.syntax.reconciling import reconcile
from ccds_spark.syntax.repairs import repair
from ccds_spark.syntax.trees import Tree


def tree(text, tags, heads, labels):
    words, fine = text.split(), tags.split()
    coarse = [{"D": "DET", "N": "NOUN", "V": "VERB", "J": "ADJ", "I": "ADP"}[x[0]] for x in fine]
    return Tree(words, words, coarse, fine, heads, labels.split())


GOOD = tree("dogs chase cats", "NNS VBP NNS", [1, -1, 1], "nsubj root obj")


def test_a_sound_tree_is_left_alone():
    assert repair(GOOD) == GOOD


def test_a_finite_verb_takes_its_subject_from_the_clause_before():
    misled = tree(
        "while men ate dogs barked", "IN NNS VBD NNS VBD", [2, 2, 4, 2, -1],
        "mark nsubj advcl obj root",
    )  # fmt: skip
    assert str(repair(misled)) == "(advcl (mark while) (nsubj men) ate) (nsubj dogs) barked"
    assert misled.labels[3] == "obj"


def test_sentences_that_differ_by_a_word_get_the_parse_that_has_a_subject():
    nouns = tree("dogs chase birds", "NNS NN NNS", [2, 2, -1], "compound compound root")
    one, other = reconcile(GOOD, nouns)
    assert one is GOOD and str(other) == "(nsubj dogs) chase (obj birds)"
    assert reconcile(nouns, GOOD) == (other, one)


def test_a_modifier_is_fitted_into_the_better_parse():
    nouns = tree(
        "dogs chase big cats", "NNS NN JJ NNS", [3, 3, 3, -1], "compound compound amod root"
    )
    assert str(reconcile(GOOD, nouns)[1]) == "(nsubj dogs) chase (obj (amod big) cats)"


def test_added_words_that_are_no_modifier_change_neither_parse():
    longer = tree("dogs chase cats run", "NNS VBP NNS VBP", [1, -1, 3, 1], "nsubj root nsubj ccomp")
    assert reconcile(GOOD, longer) == (GOOD, longer)
