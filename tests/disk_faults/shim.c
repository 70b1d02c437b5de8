/* Loaded with LD_PRELOAD. After `disk_watch`, it records every change below one folder, and can play a full disk.
 * disk.py reads the record. A call that is missing here is noticed there, since the record must give the real files. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { CREATE, MKDIR, LINK, RENAME, REMOVE, WRITE, TRUNCATE, SYNC, REPLY, REFUSED };
#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

static pthread_mutex_t order = PTHREAD_MUTEX_INITIALIZER; /* so that the record has the calls' own order */
static char root[PATH_MAX];
static int trace = -1;
static long calls, full_at, stays_full;
static __thread int was_cut_short;

static void record(int64_t kind, const char *path, int64_t number, const void *data, size_t size) {
    int64_t head[] = {kind, number, calls, strlen(path), size};
    struct iovec parts[] = {{head, sizeof head}, {(void *)path, head[3]}, {(void *)data, size}};
    int before = errno;
    if (writev(trace, parts, 3) < 0) _exit(99);
    errno = before;
}

/* The call with the number `from`, counted from 1 among those that need room, is refused. */
void disk_watch(const char *folder, int descriptor, long from, long lasting) {
    strcpy(root, folder);
    trace = descriptor, full_at = from, stays_full = lasting;
}

void disk_reply(void) {
    pthread_mutex_lock(&order);
    record(REPLY, "", 0, "", 0);
    pthread_mutex_unlock(&order);
}

static int is_refused(const char *path) {
    calls++;
    if (!full_at || calls < full_at || (calls > full_at && !stays_full)) return 0;
    record(REFUSED, path, 0, "", 0);
    errno = ENOSPC;
    return 1;
}

/* Whether a name in an open folder, or with no name an open file, is watched. Its whole path goes to `path`. */
static int is_watched(int descriptor, const char *name, char *path) {
    char link[40];
    ssize_t length = 0;
    if (trace < 0) return 0;
    if (!name || *name != '/') {
        int before = errno;
        snprintf(link, sizeof link, descriptor == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/%d", descriptor);
        length = readlink(link, path, PATH_MAX - 1);
        errno = before;
        if (length < 0) return 0;
    }
    snprintf(path + length, PATH_MAX - length, "%s%s", length && name ? "/" : "", name ? name : "");
    return !strncmp(path, root, strlen(root)) && (path[strlen(root)] == '/' || !path[strlen(root)]);
}

/* Make a call and record it. */
#define CHANGE(kind, needs_room, call, number, other) ({ \
    pthread_mutex_lock(&order); \
    int result = (needs_room) && is_refused(path) ? -1 : (call); \
    if (result >= 0) record(kind, path, number, other, strlen(other)); \
    pthread_mutex_unlock(&order); \
    result; })

static int opened(int folder, const char *name, int flags, mode_t mode) {
    char path[PATH_MAX];
#define OPEN REAL(openat64)(folder, name, flags, mode)
    if (!(flags & (O_CREAT | O_TRUNC)) || !is_watched(folder, name, path)) return OPEN;
    if (access(path, F_OK)) return CHANGE(CREATE, 1, OPEN, 0, "");
    return flags & O_TRUNC ? CHANGE(TRUNCATE, 0, OPEN, 0, "") : OPEN;
}

#define MODE ({ va_list rest; va_start(rest, flags); mode_t mode = va_arg(rest, mode_t); va_end(rest); mode; })
int open(const char *name, int flags, ...) { return opened(AT_FDCWD, name, flags, MODE); }
int open64(const char *name, int flags, ...) { return opened(AT_FDCWD, name, flags, MODE); }
int openat64(int folder, const char *name, int flags, ...) { return opened(folder, name, flags, MODE); }

/* A disk that fills up takes the first part of a write, and refuses the rest. */
static ssize_t written(int descriptor, const void *data, size_t size, off64_t offset) {
    char path[PATH_MAX];
    ssize_t result = -1;
#define PUT (offset < 0 ? REAL(write)(descriptor, data, size) : REAL(pwrite64)(descriptor, data, size, offset))
    if (!is_watched(descriptor, NULL, path)) return PUT;
    pthread_mutex_lock(&order);
    if (was_cut_short) {
        was_cut_short = 0, errno = ENOSPC;
    } else if (!is_refused(path) || (was_cut_short = calls == full_at && (size /= 2))) {
        result = PUT;
    }
    if (result > 0) record(WRITE, path, offset < 0 ? lseek(descriptor, 0, SEEK_CUR) - result : offset, data, result);
    pthread_mutex_unlock(&order);
    return result;
}

ssize_t write(int descriptor, const void *data, size_t size) { return written(descriptor, data, size, -1); }
ssize_t pwrite(int descriptor, const void *data, size_t size, off_t at) { return written(descriptor, data, size, at); }
ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t at) { return written(descriptor, data, size, at); }

/* usearch writes by stdio, whose own calls of `write` cannot be replaced. */
size_t fwrite(const void *data, size_t size, size_t count, FILE *stream) {
    char path[PATH_MAX];
    size_t done = 0;
    ssize_t part = 0;
    if (!size || !is_watched(fileno(stream), NULL, path)) return REAL(fwrite)(data, size, count, stream);
    while (done < size * count && (part = write(fileno(stream), (const char *)data + done, size * count - done)) > 0)
        done += part;
    return done / size;
}

/* Python then copies by `write`. */
ssize_t sendfile64(int target, int source, off64_t *offset, size_t size) {
    char path[PATH_MAX];
    return is_watched(target, NULL, path) ? (errno = EINVAL, -1) : REAL(sendfile64)(target, source, offset, size);
}

int ftruncate(int descriptor, off_t size) { return ftruncate64(descriptor, size); }
int ftruncate64(int descriptor, off64_t size) {
    char path[PATH_MAX];
    if (!is_watched(descriptor, NULL, path)) return REAL(ftruncate64)(descriptor, size);
    return CHANGE(TRUNCATE, 0, REAL(ftruncate64)(descriptor, size), size, "");
}

/* Only the record needs it. It may be refused, as where room is allotted late. */
int fdatasync(int descriptor) { return fsync(descriptor); }
int fsync(int descriptor) {
    char path[PATH_MAX];
    return is_watched(descriptor, NULL, path) ? CHANGE(SYNC, 1, 0, 0, "") : REAL(fsync)(descriptor);
}

int mkdir(const char *name, mode_t mode) {
    char path[PATH_MAX];
    if (!is_watched(AT_FDCWD, name, path) || !access(path, F_OK)) return REAL(mkdir)(name, mode);
    return CHANGE(MKDIR, 1, REAL(mkdir)(name, mode), 0, "");
}

int link(const char *from, const char *to) {
    char path[PATH_MAX];
    return is_watched(AT_FDCWD, to, path) ? CHANGE(LINK, 1, REAL(link)(from, to), 0, from) : REAL(link)(from, to);
}

int rename(const char *from, const char *to) {
    char path[PATH_MAX];
    return is_watched(AT_FDCWD, to, path) ? CHANGE(RENAME, 1, REAL(rename)(from, to), 0, from) : REAL(rename)(from, to);
}

int unlink(const char *name) { return unlinkat(AT_FDCWD, name, 0); }
int rmdir(const char *name) { return unlinkat(AT_FDCWD, name, AT_REMOVEDIR); }
int unlinkat(int folder, const char *name, int flags) {
    char path[PATH_MAX];
    if (!is_watched(folder, name, path)) return REAL(unlinkat)(folder, name, flags);
    return CHANGE(REMOVE, 0, REAL(unlinkat)(folder, name, flags), 0, "");
}

/* Before an exit. Another thread could else be cut off between a call and its record. */
void disk_halt(void) { pthread_mutex_lock(&order); }
