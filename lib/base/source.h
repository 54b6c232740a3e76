/*
 * Input, in blocks and lines, however the text was saved: LF, CRLF or CR line ends, a byte-order
 * mark, UTF-16 with one, no final newline, gzip. Readers see UTF-8 lines without their ends. A read
 * that fails, or a line over the limit, is a fault.
 *
 * A span that comes from a source is good until the next call on it.
 */
#ifndef MQLOG_BASE_SOURCE_H
#define MQLOG_BASE_SOURCE_H

#include "base/buf.h"
#include "base/bytes.h"
#include "base/gunzip.h"
#include "base/moment.h"
#include "base/notice.h"
#include "base/retyped.h"

struct source {
    struct place place; /* of the line last given */
    size_t line_limit;
    bool is_binary;    /* set it before the first read, and no byte is changed */
    bool unzips;       /* with `is_binary`: a gzip file is still unpacked, as text always is */
    bool is_cut;       /* gzip has failed, and that has been reported */
    bool unterminated; /* the line last given ended with the input */
    uint64_t bytes_read;
    moment modified; /* of a regular file; otherwise NO_MOMENT */
    void (*before_read)(const struct source *source);

    int fd;             /* -1 when reading from memory */
    struct span memory; /* what is left of it */
    struct gunzip gunzip;
    struct buf text;
    size_t at, line_start;
    bool started, ended;
    bool cr_ends_lines;
    enum byte_order utf16;
    struct buf wide;  /* UTF-16 that is not converted yet */
    struct buf plain; /* the copy that source_plain_line may give */
};

#define SOURCE_LINE_LIMIT (16 * MIB)

/* "-" is standard input. Reports a failure, and returns false, if the file cannot be opened. */
MUST_CHECK bool source_open(struct source *source, const char *path);
void source_open_memory(struct source *source, const char *name, struct span bytes);
void source_close(struct source *source);

/* What is buffered and not yet taken. */
static inline struct span source_buffered(const struct source *source)
{
    return span_from(buf_span(&source->text), source->at);
}

/* The same, after reading until it holds `size` bytes or the input ends. */
struct span source_peek(struct source *source, size_t size);

/* Takes bytes that the caller has dealt with in the buffer. */
static inline void source_skip(struct source *source, size_t bytes, size_t lines)
{
    source->at += bytes;
    source->place.line += lines;
}

/* Reads until a whole line is buffered. Returns its length; NOT_FOUND at the end of the input. */
size_t source_await_line(struct source *source);

/* False at the end of the input. */
static ALWAYS_INLINE bool source_line(struct source *source, struct span *line)
{
    size_t len = span_index(source_buffered(source), '\n');

    if (len == NOT_FOUND && (len = source_await_line(source)) == NOT_FOUND)
        return false;
    *line = span_at(source->text.ptr + source->at, len);
    source->line_start = source->at;
    source_skip(source, len + !source->unterminated, 1);
    while (line->len && line->ptr[line->len - 1] == '\r')
        line->len--;
    span_take(line, SPAN("\xEF\xBB\xBF")); /* files joined by cat have a mark on any line */
    return true;
}

/* The same, for text that may have been through mail or a web page: see base/retyped.h. */
static inline bool source_plain_line(struct source *source, struct span *line)
{
    if (!source_line(source, line))
        return false;
    *line = retyped_undo(&source->plain, *line);
    return true;
}

/* Puts the last line back, so that source_line returns it again. */
static inline void source_unread(struct source *source)
{
    source->at = source->line_start;
    source->place.line--;
    source->unterminated = false;
}

#endif
