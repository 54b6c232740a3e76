#include "cli/dump_worker.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/child.h"
#include "base/conveyor.h"
#include "cli/cli.h"
#include "input/readers.h"

enum { SMALLEST_DUMP = MIB, BODY = COLUMN_COUNT };

/*
 * What the worker sends: a frame, and then `size` bytes. The worker is a copy of this process,
 * so a pointer to a file's name or to a format means the same in both.
 */
struct frame {
    enum { FRAME_ROW, FRAME_NOTICE, FRAME_END } kind;
    size_t size;
    uint64_t bytes_read;
    struct place place;
    union {
        struct { /* the bytes are its columns, and then its unescaped body */
            uint64_t pos;
            enum op op;
            uint32_t lens[COLUMN_COUNT + 1];
        } row;
        struct {                /* they are its text, with a NUL */
            struct notice head; /* its place is the frame's */
            const char *format;
        } notice;
        struct { /* they are what has been read of the file beyond the dump */
            uint64_t last_pos, last_size;
            bool has_ended;
        } end;
    };
};

static struct conveyor conveyor;

/* In the worker. */
static struct buf columns;
static const struct source *dump;

static void start_frame(struct frame *frame, const struct place *place)
{
    memset(frame, 0, sizeof *frame);
    frame->bytes_read = dump->bytes_read;
    if (place)
        frame->place = *place;
}

static void send_frame(struct frame *frame, struct span bytes)
{
    frame->size = bytes.len;
    conveyor_send(&conveyor, span_at(frame, sizeof *frame));
    conveyor_send(&conveyor, bytes);
}

static void send_row(void *unused, struct row *row)
{
    struct frame frame;

    (void)unused;
    start_frame(&frame, &row->place);
    frame.kind = FRAME_ROW;
    frame.row.pos = row->pos;
    frame.row.op = row->op;
    buf_clear(&columns);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (row->col[i].len) {
            frame.row.lens[i] = (uint32_t)row->col[i].len;
            buf_add(&columns, row->col[i]);
        }
    }
    frame.row.lens[BODY] = (uint32_t)row->bytes.body.len;
    frame.size = columns.len + row->bytes.body.len;
    conveyor_send(&conveyor, span_at(&frame, sizeof frame));
    conveyor_send(&conveyor, buf_span(&columns));
    conveyor_send(&conveyor, row->bytes.body);
}

PRINTF_LIKE(2, 0)
static void send_notice(const struct notice *notice, const char *format, va_list args)
{
    char text[DIAGNOSTIC_SIZE];
    struct frame frame;

    start_frame(&frame, notice->place);
    frame.kind = FRAME_NOTICE;
    frame.notice.head = *notice;
    frame.notice.format = format;
    vsnprintf(text, sizeof text, format, args);
    send_frame(&frame, span_at(text, strlen(text) + 1));
    if (notice->severity == SEVERITY_FAULT)
        conveyor_finish_sending(&conveyor);
}

static _Noreturn void work(struct row_maker *maker, struct source *source)
{
    struct frame frame;

    close(STDOUT_FILENO); /* or a reader of that would wait for the worker too */
    conveyor_start_sending(&conveyor);
    dump = source;
    source->before_read = NULL;
    maker->out = (struct row_consumer){.take = send_row};
    notice_listen(send_notice);
    dump_read(maker, source);

    start_frame(&frame, &source->place);
    frame.kind = FRAME_END;
    frame.end.last_pos = maker->last_pos;
    frame.end.last_size = maker->last_size;
    frame.end.has_ended = source->ended;
    send_frame(&frame, source_buffered(source));
    conveyor_finish_sending(&conveyor);
}

/* In the parent. */

static struct span take_bytes(size_t size, const struct source *source)
{
    const struct span bytes = conveyor_take(&conveyor, size);

    if (bytes.len < size)
        fault(&(struct place){.file = source->place.file},
              "the process that was reading this file has died: see whether memory ran out, and "
              "run the command again");
    return bytes;
}

static void take_row(struct row_maker *maker, const struct frame *frame, const char *bytes)
{
    struct row *row = &maker->row;

    for (size_t i = 0; i < COLUMN_COUNT; bytes += frame->row.lens[i++])
        row->col[i] = span_at(bytes, frame->row.lens[i]);
    row->bytes = (struct row_bytes){.body = span_at(bytes, frame->row.lens[BODY])};
    row->pos = frame->row.pos;
    row->op = frame->row.op;
    row->outcome = OUTCOME_NONE;
    row->place = frame->place;
    row_set_words(row, row->col[COL_ATTRS]);
    row_emit(&maker->out, row);
}

/* The two processes share the file's offset, so this one reads on from where the worker stopped. */
static void take_over(struct row_maker *maker, struct source *source, const struct frame *frame,
                      struct span unread)
{
    maker->last_pos = frame->end.last_pos;
    maker->last_size = frame->end.last_size;
    source->place = frame->place;
    source->ended = frame->end.has_ended;
    source->at = source->line_start = 0;
    buf_set(&source->text, unread);
}

static void receive(struct row_maker *maker, struct source *source)
{
    struct frame frame;

    conveyor_start_receiving(&conveyor);
    do {
        memcpy(&frame, take_bytes(sizeof frame, source).ptr, sizeof frame);
        const struct span bytes = take_bytes(frame.size, source);

        if (frame.bytes_read != source->bytes_read && source->before_read)
            source->before_read(source);
        source->bytes_read = frame.bytes_read;
        if (frame.kind == FRAME_ROW) {
            take_row(maker, &frame, bytes.ptr);
        } else if (frame.kind == FRAME_END) {
            take_over(maker, source, &frame, bytes);
        } else {
            frame.notice.head.place = &frame.place;
            diagnostics_relay(&frame.notice.head, frame.notice.format, bytes.ptr);
            if (frame.notice.head.severity == SEVERITY_FAULT)
                cli_give_up();
        }
    } while (frame.kind != FRAME_END);
}

/* With a pipe or gzip, another process is at work on the other core already. */
static bool is_large_plain_file(const struct source *source)
{
    struct stat status;

    return source->utf16 == ORDER_UNKNOWN && fstat(source->fd, &status) == 0 &&
           S_ISREG(status.st_mode) &&
           (uint64_t)status.st_size >= source->bytes_read + SMALLEST_DUMP;
}

void dump_read_beside(struct row_maker *maker, struct source *source)
{
    if (!is_large_plain_file(source) || !conveyor_open(&conveyor)) {
        dump_read(maker, source);
        return;
    }
    pid_t worker = child_fork();

    if (worker == 0)
        work(maker, source);
    if (worker < 0) {
        dump_read(maker, source);
    } else {
        receive(maker, source);
        child_await(&worker);
    }
    conveyor_close(&conveyor);
}
