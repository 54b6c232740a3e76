#include "audit/trail.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit/snapshot.h"
#include "base/folder.h"
#include "base/io.h"
#include "base/system.h"

enum { STATE_VERSION = 1 };

#define STATE "state"
#define STAGING ".new"
#define LOCK ".lock"
#define NO_DATE "0000-00-00"

static _Noreturn void cannot(const char *verb, const char *path)
{
    fault(NULL, "cannot %s %s: %s", verb, path, strerror(errno));
}

static const char *path_in(struct buf *path, const char *folder, struct span name)
{
    buf_printf(buf_clear(path), "%s/%.*s", folder, SPAN_ARG(name));
    return buf_string(path);
}

const char *trail_path(struct audit_trail *trail, struct span name)
{
    return path_in(&trail->path, trail->folder, name);
}

static const char *staging_of(struct audit_trail *trail)
{
    return path_in(&trail->staging, trail->folder, SPAN(STAGING));
}

static struct span name_of(struct audit_trail *trail, enum run_file file)
{
    static const char *const ends[RUN_FILE_COUNT] = {STATE, OPEN_STAYS, ".tsv", ".stays",
                                                     SUMS_SUFFIX};

    buf_set(&trail->file_name, file >= RUN_STREAM ? buf_span(&trail->name) : NO_SPAN);
    buf_add_string(&trail->file_name, ends[file]);
    return buf_span(&trail->file_name);
}

static bool exists(const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        return true;
    if (errno != ENOENT)
        cannot("read", path);
    return false;
}

/* Replaces `sum` with the file's SHA-256 in hex. False if there is no such file. */
static bool file_sum(struct buf *sum, const char *path)
{
    const int fd = open(path, O_RDONLY);
    struct sha256 sha;

    if (fd < 0 && errno == ENOENT)
        return false;
    if (fd < 0)
        cannot("read", path);
    char *block = buf_room(buf_clear(sum), SINK_BLOCK);

    sha256_begin(&sha);
    for (ssize_t got; (got = io_read(fd, block, SINK_BLOCK)) != 0;) {
        if (got < 0)
            cannot("read", path);
        sha256_add(&sha, span_at(block, (size_t)got));
    }
    close(fd);
    sha256_sum_add(sum, sha256_end(&sha));
    return true;
}

static void version_line(struct state_file *file)
{
    state_begin_line(file, "mqlog-audit");
    const uint64_t version = state_u64(file, "version", STATE_VERSION);

    if (version > STATE_VERSION)
        fault(&file->in->place,
              "the trail's state has version %" PRIu64 ", and this release reads only up to %d: "
              "use the release of mqlog that wrote it",
              version, STATE_VERSION);
    state_end_line(file);
}

static void trail_lines(struct audit_trail *trail, struct state_file *file)
{
    state_begin_line(file, "trail");
    trail->runs = state_u64(file, "runs", trail->runs);
    state_buf(file, "name", &trail->name);
    state_buf(file, "qmgr", &trail->qmgr);
    state_buf(file, "key", &trail->key_spec);
    trail->omits_bodies = state_flag(file, "nobodies", trail->omits_bodies);
    trail->first_pos = state_u64(file, "first", trail->first_pos);
    trail->next = state_u64(file, "next", trail->next);
    trail->needed = state_u64(file, "needed", trail->needed);
    trail->last_time = state_time(file, "time", trail->last_time);
    if (file->in && (trail->runs == 0 || span_index(buf_span(&trail->name), '/') != NOT_FOUND))
        state_is_damaged(file);
    state_end_line(file);
    landmark_lines(&trail->landmarks, file);
}

static void sums_line(struct audit_trail *trail, struct state_file *file)
{
    state_begin_line(file, "sums");
    state_buf(file, "run", &trail->sums_sum);
    state_buf(file, "open", &trail->open_sum);
    state_end_line(file);
}

static bool is_of_run_name(char c)
{
    return is_digit(c) || c == '-';
}

/* Whether the folder has a table of stays, or sums, even compressed. */
static bool has_trail_files(struct audit_trail *trail)
{
    struct map names = {0};
    bool found = false;

    if (exists(trail->folder))
        folder_list(&names, trail->folder);
    MAP_EACH (entry, &names, void) {
        struct span name = map_key(entry);
        const struct span stem = span_take_until(&name, '.');

        found |= (span_is(stem, "open") && span_starts(name, SPAN("stays"))) ||
                 (stem.len >= strlen(NO_DATE "-000001") && span_all(stem, is_of_run_name) &&
                  (span_starts(name, SPAN("stays")) || span_starts(name, SPAN("sum"))));
    }
    map_free(&names);
    return found;
}

void trail_load(struct audit_trail *trail, struct ledger *ledger, struct source *state)
{
    struct state_file file = {.in = state};

    state_start(&file);
    version_line(&file);
    trail_lines(trail, &file);
    if (ledger)
        snapshot_load(ledger, &file);
    else
        state_skip_to(&file, "sums");
    sums_line(trail, &file);
    state_finish(&file);
}

void trail_read(struct audit_trail *trail, struct ledger *ledger)
{
    struct source source;

    trail->last_time = NO_MOMENT;
    if (!exists(trail_path(trail, SPAN(STATE)))) {
        /* A first run that ends just now puts its state in place before its other files. */
        if (!has_trail_files(trail))
            return;
        if (!exists(trail_path(trail, SPAN(STATE))))
            fault(NULL,
                  "%s is missing, and the trail cannot go on without it: put it back, not "
                  "compressed, or start a new trail in another folder",
                  trail->path.ptr);
    }
    if (!source_open(&source, trail->path.ptr))
        fault(NULL, "the trail cannot be used without its state file: restore the whole folder "
                    "from a backup, or start a new trail in another folder");
    trail_load(trail, ledger, &source);
    source_close(&source);
}

/* The system gives up the lock when the process ends, however it does. */
static void take_lock(struct audit_trail *trail, int flags, short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
    const char *path = trail_path(trail, SPAN(LOCK));

    trail->lock = open(path, flags, S_IRUSR | S_IWUSR);
    trail->is_locked = trail->lock >= 0;
    if (!trail->is_locked && errno == ENOENT && type == F_RDLCK)
        return; /* no run has been at work in this copy of the trail */
    if (!trail->is_locked || fcntl(trail->lock, F_SETLKW, &whole) != 0)
        cannot("lock", path);
}

void trail_lock(struct audit_trail *trail)
{
    outfile_make_folder(staging_of(trail));
    take_lock(trail, O_RDWR | O_CREAT, F_WRLCK);
}

void trail_lock_to_read(struct audit_trail *trail)
{
    take_lock(trail, O_RDONLY, F_RDLCK);
}

/* Waits until the names in the folder are on the disk, on systems that can. */
static void sync_folder(const char *folder)
{
    const int fd = open(folder, O_RDONLY);

    if (fd < 0 || (system_fsync(fd) != 0 && errno != EINVAL && errno != EBADF))
        cannot("write", folder);
    close(fd);
}

static bool is_staged(struct audit_trail *trail, enum run_file file)
{
    return exists(path_in(&trail->path, staging_of(trail), name_of(trail, file)));
}

static void move_into_place(struct audit_trail *trail, enum run_file file)
{
    struct buf to = {0};

    if (is_staged(trail, file) &&
        system_rename(trail->path.ptr, path_in(&to, trail->folder, name_of(trail, file))) != 0)
        cannot("write", to.ptr);
    buf_free(&to);
    sync_folder(trail->folder);
}

bool trail_is_unfinished(struct audit_trail *trail)
{
    return trail->runs && is_staged(trail, RUN_SUMS);
}

static void finish_run(struct audit_trail *trail)
{
    for (enum run_file file = RUN_OPEN; file < RUN_FILE_COUNT; file++)
        move_into_place(trail, file);
}

/* A state that is older than the other files would add their stays a second time. */
static void check_open_stays(struct audit_trail *trail)
{
    struct buf sum = {0};

    if (trail->runs && file_sum(&sum, trail_path(trail, SPAN(OPEN_STAYS))) &&
        !span_equal(buf_span(&sum), buf_span(&trail->open_sum)))
        fault(NULL,
              "%s is not the one that goes with the trail's state: if it was edited, remove it; "
              "if files were restored, restore the whole folder from one backup",
              trail->path.ptr);
    buf_free(&sum);
}

void trail_recover(struct audit_trail *trail)
{
    struct map names = {0};

    if (trail_is_unfinished(trail))
        finish_run(trail);
    folder_list(&names, staging_of(trail));
    MAP_EACH (name, &names, void)
        if (system_unlink(path_in(&trail->path, trail->staging.ptr, map_key(name))) != 0)
            cannot("remove", trail->path.ptr);
    map_free(&names);
    check_open_stays(trail);
}

static void add_sum_line(struct buf *out, struct span sum, struct span name)
{
    buf_printf(out, "%.*s  %.*s\n", SPAN_ARG(sum), SPAN_ARG(name));
}

/* The date never goes back, whatever the log's clock does, so that names sort in log order. */
static void name_run(struct audit_trail *trail)
{
    char date[] = NO_DATE;
    struct moment_text text;
    const struct span before = span_first(buf_span(&trail->name), strlen(date));
    const struct span now = span_first(moment_format(&text, trail->last_time), strlen(date));

    if (before.len || now.len)
        span_store(date, sizeof date, span_compare(now, before) > 0 ? now : before);
    buf_printf(buf_clear(&trail->name), "%s-%06" PRIu64, date, ++trail->runs);
}

void trail_begin_run(struct audit_trail *trail)
{
    if (trail->runs)
        add_sum_line(&trail->files[RUN_SUMS].sink.pending, buf_span(&trail->sums_sum),
                     name_of(trail, RUN_SUMS));
    name_run(trail);
    for (enum run_file file = RUN_STATE; file < RUN_FILE_COUNT; file++) {
        if (file >= RUN_STREAM && exists(trail_path(trail, name_of(trail, file))))
            fault(NULL,
                  "%s is newer than the trail's state: restore the whole folder from one backup",
                  trail->path.ptr);
        outfile_begin(&trail->files[file], staging_of(trail), name_of(trail, file), true);
    }
}

bool *trail_save(struct audit_trail *trail, struct ledger *ledger, struct state_file *state)
{
    *state = (struct state_file){.out = &trail->files[RUN_STATE].sink};
    state_start(state);
    version_line(state);
    trail_lines(trail, state);
    return snapshot_save(ledger, state);
}

static struct span seal(struct outfile *file, struct buf *sum)
{
    outfile_sync(file);
    if (!file_sum(sum, file->hidden.ptr))
        cannot("read", file->hidden.ptr);
    return buf_span(sum);
}

void trail_commit(struct audit_trail *trail, struct state_file *state)
{
    for (enum run_file file = RUN_STREAM; file <= RUN_STAYS; file++)
        add_sum_line(&trail->files[RUN_SUMS].sink.pending,
                     seal(&trail->files[file], &trail->sums_sum), name_of(trail, file));
    seal(&trail->files[RUN_SUMS], &trail->sums_sum);
    seal(&trail->files[RUN_OPEN], &trail->open_sum);
    sums_line(trail, state);
    state_finish(state);
    outfile_sync(&trail->files[RUN_STATE]);
    for (enum run_file file = RUN_STATE; file < RUN_FILE_COUNT; file++)
        outfile_commit(&trail->files[file]);
    sync_folder(staging_of(trail));
    move_into_place(trail, RUN_STATE);
    finish_run(trail);
}

void trail_free(struct audit_trail *trail)
{
    struct buf *const texts[] = {&trail->name, &trail->sums_sum, &trail->open_sum,
                                 &trail->qmgr, &trail->key_spec, &trail->staging,
                                 &trail->path, &trail->file_name};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buf_free(texts[i]);
    for (size_t i = 0; i < RUN_FILE_COUNT; i++)
        outfile_free(&trail->files[i]);
    landmarks_free(&trail->landmarks);
    if (trail->is_locked)
        close(trail->lock);
    *trail = (struct audit_trail){.folder = trail->folder};
}
