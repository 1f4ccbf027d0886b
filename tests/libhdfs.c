/* A stand-in for libhdfs, which Arrow loads as it would the real one. It keeps files at their own
 * paths on this machine, and copies what is awkward in the real one:
 *   - deleting a missing file fails with EIO, and so does a rename onto a file;
 *   - times are in whole seconds, and names come back as URIs;
 *   - only the name "default" stands for the cluster's own file system.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SERVER "hdfs://stand-in:8020"
#define FD(file) ((int)(intptr_t)(file))

typedef struct {
    int kind; char *name; time_t modified; int64_t size; short replication; int64_t block_size;
    char *owner, *group; short permissions; time_t accessed;
} Info;

static int is_default;
static int fail(void) { errno = EIO; return -1; }

void *hdfsNewBuilder(void) { return &is_default; }
void hdfsBuilderSetNameNode(void *b, const char *name) { is_default = !strcmp(name, "default"); }
void *hdfsBuilderConnect(void *b) { return is_default ? b : NULL; }

/* Arrow needs these to exist. */
#define UNUSED(name) int name(void) { return 0; }
UNUSED(hdfsBuilderSetNameNodePort) UNUSED(hdfsBuilderSetUserName) UNUSED(hdfsBuilderConfSetStr)
UNUSED(hdfsBuilderSetKerbTicketCachePath) UNUSED(hdfsBuilderSetForceNewInstance)
UNUSED(hdfsDisconnect) UNUSED(hdfsGetCapacity) UNUSED(hdfsGetUsed) UNUSED(hdfsChown)
UNUSED(hdfsChmod) UNUSED(hdfsFlush) UNUSED(hdfsFreeFileInfo)

char *hdfsGetWorkingDirectory(void *fs, char *out, size_t n) { return strcpy(out, SERVER "/user"); }
int hdfsExists(void *fs, const char *path) { return access(path, F_OK); }
int hdfsDelete(void *fs, const char *path, int recursive) { return remove(path) ? fail() : 0; }

int hdfsRename(void *fs, const char *old, const char *new) {
    return !access(new, F_OK) || rename(old, new) ? fail() : 0;
}

static void make_parents(const char *path) {
    for (const char *at = path; (at = strchr(at + 1, '/'));) {
        char *parent = strndup(path, at - path);
        mkdir(parent, 0777);
        free(parent);
    }
}

int hdfsCreateDirectory(void *fs, const char *path) {
    make_parents(path);
    return mkdir(path, 0777) && errno != EEXIST ? -1 : 0;
}

static int describe(const char *path, Info *info) {
    struct stat found;
    if (stat(path, &found)) return 0;
    char *name = malloc(sizeof SERVER + strlen(path));
    sprintf(name, SERVER "%s", path);
    int kind = S_ISDIR(found.st_mode) ? 'D' : 'F';
    *info = (Info){kind, name, found.st_mtime, found.st_size, 3, 1 << 27, "", ""};
    return 1;
}

Info *hdfsGetPathInfo(void *fs, const char *path) {
    Info *info = malloc(sizeof *info);
    return describe(path, info) ? info : NULL;
}

Info *hdfsListDirectory(void *fs, const char *path, int *count) {
    struct dirent **names;
    int total = scandir(path, &names, NULL, alphasort);
    *count = 0;
    if (total < 0) return NULL;
    Info *infos = calloc(total, sizeof *infos);
    for (int i = 0; i < total; i++) {
        char child[8192], *name = names[i]->d_name;
        snprintf(child, sizeof child, "%s/%s", path, name);
        if (strcmp(name, ".") && strcmp(name, "..")) *count += describe(child, infos + *count);
    }
    errno = 0;
    return *count ? infos : NULL;
}

void *hdfsOpenFile(void *fs, const char *path, int flags, int buffer, short copies, int block) {
    if (flags & O_WRONLY) make_parents(path);
    int fd = open(path, flags & O_WRONLY ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0666);
    return fd < 0 ? NULL : (void *)(intptr_t)fd;
}

int hdfsCloseFile(void *fs, void *f) { return close(FD(f)); }
int hdfsSeek(void *fs, void *f, int64_t to) { return lseek(FD(f), to, SEEK_SET) < 0 ? -1 : 0; }
int64_t hdfsTell(void *fs, void *f) { return lseek(FD(f), 0, SEEK_CUR); }
int hdfsRead(void *fs, void *f, void *out, int n) { return read(FD(f), out, n); }
int hdfsPread(void *fs, void *f, int64_t at, void *out, int n) { return pread(FD(f), out, n, at); }
int hdfsWrite(void *fs, void *f, const void *data, int n) { return write(FD(f), data, n); }
