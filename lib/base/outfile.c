#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/notice.h"
#include "base/system.h"

/* The unfinished files. A signal handler reads this, so it changes only with signals blocked. */
static struct list unfinished;

static void hold_signals(sigset_t *before)
{
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, before);
}

static _Noreturn void cannot_make(const char *path, int error)
{
    if (error == EEXIST)
        fault(NULL, "%s already exists: choose another folder, or overwrite it with -F", path);
    fault(NULL, "cannot make %s: %s", path, strerror(error));
}

void outfile_make_folder(const char *folder)
{
    char path[4096];
    struct stat status;

    if (strlen(folder) >= sizeof path)
        cannot_make(folder, ENAMETOOLONG);
    for (size_t len = 1; len <= strlen(folder); len++) {
        if (folder[len] != '/' && folder[len] != '\0')
            continue;
        span_store(path, sizeof path, span_at(folder, len));
        if (stat(path, &status) != 0 && system_mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
            cannot_make(folder, errno);
    }
    if (stat(folder, &status) != 0)
        cannot_make(folder, errno);
    if (!S_ISDIR(status.st_mode))
        cannot_make(folder, ENOTDIR);
}

void outfile_begin(struct outfile *file, const char *folder, struct span name, bool replace)
{
    struct stat status;
    sigset_t signals;

    buf_printf(buf_clear(&file->path), "%s/%.*s", folder, SPAN_ARG(name));
    buf_printf(buf_clear(&file->hidden), "%s/.mqlog.XXXXXX", folder);
    file->replace = replace;
    file->sink.name = file->path.ptr;
    if (!replace && lstat(file->path.ptr, &status) == 0)
        cannot_make(file->path.ptr, EEXIST);

    hold_signals(&signals);
    file->sink.fd = system_mkstemp(file->hidden.ptr);
    if (file->sink.fd < 0)
        cannot_make(file->path.ptr, errno);
    list_append(&unfinished, &file->link);
    sigprocmask(SIG_SETMASK, &signals, NULL);
}

void outfile_sync(struct outfile *file)
{
    sink_flush(&file->sink);
    if (system_fsync(file->sink.fd) != 0 && errno != EINVAL)
        cannot_make(file->path.ptr, errno);
}

void outfile_pause(struct outfile *file)
{
    if (file->sink.fd >= 0)
        sink_close(&file->sink);
    file->sink.fd = -1;
}

void outfile_resume(struct outfile *file)
{
    if (file->sink.fd < 0)
        file->sink.fd = open(file->hidden.ptr, O_WRONLY | O_APPEND | O_NOFOLLOW);
    if (file->sink.fd < 0)
        cannot_make(file->path.ptr, errno);
}

/* link(2) cannot overwrite, so it is tried first. Not every file system has it. */
static bool give_name(const struct outfile *file)
{
    if (!file->replace) {
        if (system_link(file->hidden.ptr, file->path.ptr) == 0)
            return system_unlink(file->hidden.ptr) == 0;
        if (errno == EEXIST)
            return false;
    }
    return system_rename(file->hidden.ptr, file->path.ptr) == 0;
}

void outfile_commit(struct outfile *file)
{
    sigset_t signals;

    outfile_pause(file);
    hold_signals(&signals);
    if (!give_name(file))
        cannot_make(file->path.ptr, errno);
    list_remove(&unfinished, &file->link);
    sigprocmask(SIG_SETMASK, &signals, NULL);
}

void outfile_free(struct outfile *file)
{
    buf_free(&file->sink.pending);
    buf_free(&file->path);
    buf_free(&file->hidden);
}

void outfile_discard_all(void)
{
    LIST_EACH (file, &unfinished, struct outfile, link)
        unlink(file->hidden.ptr);
}
