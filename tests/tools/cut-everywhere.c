/*
 * usage: cut-everywhere FILE
 *
 * Reads and decodes every prefix of a file. A row that claims to be sound must be a row of the
 * whole file, and one that has error= must have been reported. Prints the first cut that breaks
 * this.
 */
#include <stdio.h>

#include "base/map.h"
#include "decode/decoder.h"
#include "input/readers.h"
#include "stream/line.h"

static struct map sound_rows;
static struct buf key;
static struct decoder decoder;
static bool is_learning = true, was_told, is_wrong;

static void listen(const struct notice *notice, const char *format, va_list args)
{
    (void)format, (void)args;
    was_told |= notice->severity == SEVERITY_DAMAGE;
}

static void judge(void *context, struct row *row)
{
    (void)context;
    row_set_words(row, row->col[COL_ATTRS]);
    if (row_has(row, ATTR_ERROR) || row_has(row, ATTR_DOUBT) || row->op == OP_HEADER) {
        is_wrong |= row_has(row, ATTR_ERROR) && !was_told;
        return;
    }
    /* A message's number depends on how many came before it. */
    buf_clear(&key);
    for (size_t i = row->op == OP_MSG ? COL_LSN : COL_POS; i < COLUMN_COUNT; i++)
        if (i != COL_ATTRS)
            buf_add(&key, row->col[i]);
    buf_add(&key, row_attr(row, ATTR_PREV));
    if (span_is(row_attr(row, ATTR_LIVE), "unknown"))
        return;
    buf_add(&key, row_attr(row, ATTR_LIVE));
    if (is_learning)
        map_obtain(&sound_rows, buf_span(&key), 0);
    is_wrong |= !map_find(&sound_rows, buf_span(&key));
}

static void decode(void *context, struct row *row)
{
    struct buf *body = context;

    line_escape_columns(row, body);
    row_set_words(row, row->col[COL_ATTRS]);
    decoder_add(&decoder, row);
}

static void read_all(struct span bytes)
{
    struct buf body = {0};
    struct row_maker maker = {.out = {decode, &body}};
    struct layout layout;
    struct source source;

    was_told = false;
    layout_reset(&layout);
    decoder_open(&decoder, (struct row_consumer){judge, NULL, NULL}, &layout, ORDER_UNKNOWN, false);
    source_open_memory(&source, "input", bytes);
    any_input_read(&maker, &source);
    decoder_finish(&decoder);
    source_close(&source);
    row_maker_free(&maker);
    buf_free(&body);
}

int main(int argc, char **argv)
{
    static struct source file;

    if (argc != 2 || !source_open(&file, argv[1]))
        return 2;
    const struct span whole = source_peek(&file, SIZE_MAX);

    notice_listen(listen);
    read_all(whole);
    is_learning = false;
    for (size_t len = 0; len < whole.len; len++) {
        read_all(span_first(whole, len));
        if (is_wrong) {
            printf("wrong when cut to %zu bytes\n", len);
            return 1;
        }
    }
    return map_count(&sound_rows) == 0;
}
