#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/unicode.h"

enum { BLOCK = 256 * 1024, ENOUGH_TO_TELL = 8 };

void source_open_memory(struct source *source, const char *name, struct span bytes)
{
    *source = (struct source){.place.file = name,
                              .line_limit = SOURCE_LINE_LIMIT,
                              .modified = NO_MOMENT,
                              .fd = -1,
                              .memory = bytes};
}

bool source_open(struct source *source, const char *path)
{
    const bool standard = strcmp(path, "-") == 0;
    struct stat status;

    source_open_memory(source, standard ? "standard input" : path, NO_SPAN);
    source->fd = standard ? STDIN_FILENO : open(path, O_RDONLY);
    if (source->fd < 0 || fstat(source->fd, &status) != 0) {
        failure(&source->place, "cannot open: %s", strerror(errno));
        return false;
    }
    if (S_ISDIR(status.st_mode)) {
        failure(&source->place, "this is a directory: name the files in it");
        source_close(source);
        return false;
    }
    if (S_ISREG(status.st_mode))
        source->modified = (moment)status.st_mtime * SECOND;
    if (S_ISFIFO(status.st_mode))
        io_widen_pipe(source->fd);
    return true;
}

void source_close(struct source *source)
{
    gunzip_abandon(&source->gunzip);
    if (source->fd > STDIN_FILENO)
        close(source->fd);
    source->fd = -1;
    buf_free(&source->text);
    buf_free(&source->wide);
    buf_free(&source->plain);
}

static void read_block(struct source *source, struct buf *into)
{
    const size_t before = into->len;

    if (source->fd < 0) {
        buf_add(into, span_first(source->memory, BLOCK));
        source->memory = span_from(source->memory, BLOCK);
    } else {
        if (source->before_read)
            source->before_read(source);
        const ssize_t got = io_read(source->fd, buf_room(into, BLOCK), BLOCK);

        if (got < 0)
            fault(&source->place, "cannot read: %s", strerror(errno));
        into->len += (size_t)got;
    }
    source->bytes_read += into->len - before;
    source->ended = into->len == before;
    if (source->ended && source->gunzip.gzip)
        source->is_cut =
            !gunzip_finish(&source->gunzip, &(struct place){.file = source->place.file});
}

static void read_first_bytes(struct source *source)
{
    while (source->text.len < ENOUGH_TO_TELL && !source->ended)
        read_block(source, &source->text);
}

static void unzip_if_packed(struct source *source)
{
    if (source->fd < 0 || (source->is_binary && !source->unzips) ||
        !span_starts(buf_span(&source->text), GZIP_MAGIC))
        return;
    source->fd = gunzip_start(&source->gunzip, source->fd, buf_span(&source->text), &source->place);
    source->ended = false;
    buf_clear(&source->text);
    read_first_bytes(source);
}

static bool has_only_cr_line_ends(struct span text)
{
    while (span_ends(text, SPAN("\r")))
        text.len--;
    return span_index(text, '\n') == NOT_FOUND && span_index(text, '\0') == NOT_FOUND &&
           span_index(text, '\r') != NOT_FOUND;
}

static void convert_wide(struct source *source)
{
    struct span rest = buf_span(&source->wide);

    utf16_take(&rest, source->utf16, &source->text);
    if (rest.len)
        memmove(source->wide.ptr, rest.ptr, rest.len);
    source->wide.len = rest.len;
}

static void start(struct source *source)
{
    source->started = true;
    read_first_bytes(source);
    unzip_if_packed(source);
    if (source->is_binary)
        return;
    source->utf16 = utf16_mark(buf_span(&source->text));
    if (source->utf16 != ORDER_UNKNOWN) {
        buf_set(&source->wide, buf_span(&source->text));
        buf_clear(&source->text);
        convert_wide(source);
    }
    source->cr_ends_lines = has_only_cr_line_ends(buf_span(&source->text));
}

/*
 * Drops the text that has been taken. What is left is put so that it ends with a cache line: some
 * processors are five times slower to copy a file's pages to an address just past one.
 */
static void drop_taken_text(struct source *source)
{
    enum { CACHE_LINE = 64 };
    struct buf *text = &source->text;
    const struct span kept = source_buffered(source);

    if (source->at < CACHE_LINE)
        return;
    source->at = (0 - ((uintptr_t)text->ptr + kept.len)) % CACHE_LINE;
    memmove(text->ptr + source->at, kept.ptr, kept.len);
    text->len = source->at + kept.len;
}

static void refill(struct source *source)
{
    struct buf *text = &source->text;

    drop_taken_text(source);
    const size_t before = text->len;

    if (!source->started) {
        start(source);
    } else if (source->utf16 != ORDER_UNKNOWN) {
        read_block(source, &source->wide);
        convert_wide(source);
    } else {
        read_block(source, text);
    }
    for (size_t i = before; source->cr_ends_lines && i < text->len; i++)
        if (text->ptr[i] == '\r')
            text->ptr[i] = '\n';
}

struct span source_peek(struct source *source, size_t size)
{
    while (source_buffered(source).len < size && !source->ended)
        refill(source);
    return source_buffered(source);
}

size_t source_await_line(struct source *source)
{
    size_t len = source_buffered(source).len;

    while (!source->ended) {
        refill(source);
        const size_t more = span_index(span_from(source_buffered(source), len), '\n');

        len = more == NOT_FOUND ? source_buffered(source).len : len + more;
        if (len > source->line_limit) {
            source->place.line++;
            fault(&source->place,
                  "the line is longer than the limit of %zu MiB: check that this is the right "
                  "file, and that it has kept its line ends",
                  source->line_limit / MIB);
        }
        if (more != NOT_FOUND)
            return len;
    }
    if (source->is_cut) { /* the start of a line could pass for a whole one */
        source->text.len = source->at;
        return NOT_FOUND;
    }
    source->unterminated = source->unterminated || len > 0;
    return len ? len : NOT_FOUND;
}
