/*
 * usage: make-queuefile [big] [loop | outside | overwritten | unused]
 *
 * Writes a constructed queue file for PAY.IN. Message 1 is consumed. Message 3 is live and leads to
 * message 2, which is in two pieces. The last word damages the chain, or the consumed message;
 * "unused" writes only the header, as for a queue that never held a message.
 */
#include "support/dumptext.h"

enum { BLOCK = 512, HEADER = 1712, FIRST_BLOCK = 2048, BLOCKS = 6 };

static char file[FIRST_BLOCK + BLOCKS * BLOCK];
static struct dumptext dump;

static char *block(uint32_t index)
{
    return file + FIRST_BLOCK + (size_t)(index - 1) * BLOCK;
}

static void set_link(char *at, uint32_t index)
{
    const enum byte_order order = dump.style.order;

    write_u32(at + (order == ORDER_BIG ? 0 : 4), 0, order);
    write_u32(at + (order == ORDER_BIG ? 4 : 0), FIRST_BLOCK + (index - 1) * BLOCK, order);
}

static void add_message(uint32_t number, uint32_t index, size_t size, uint32_t next_piece)
{
    struct image image = image_usual(&dump);
    struct buf body = {0}, stored = {0};

    buf_add_repeated(&body, (char)('a' + number - 1), size);
    id_of_number(image.msgid, number);
    image.slot = index;
    image.next_slot = next_piece;
    image.body = buf_span(&body);
    image_add(&stored, &image, &dump.style);
    memcpy(block(index), stored.ptr, next_piece ? BLOCK : stored.len);
    if (next_piece) {
        block(index)[dump.style.order == ORDER_BIG ? 29 : 28] = 1;
        part_header_add(buf_clear(&body), 0, 16, dump.style.order);
        buf_add(&body, span_from(buf_span(&stored), BLOCK));
        memcpy(block(next_piece), body.ptr, body.len);
    }
    buf_free(&body);
    buf_free(&stored);
}

int main(int argc, char **argv)
{
    const struct span harm = span_of(argv[argc - 1]);

    dumptext_open(&dump);
    if (argc > 1 && strcmp(argv[1], "big") == 0)
        dump.style.order = ORDER_BIG;
    span_copy(file, SPAN("AQQF"));
    write_u32(file + 4, 7, dump.style.order);
    write_u32(file + 8, HEADER, dump.style.order);
    write_u32(file + 20, FIRST_BLOCK, dump.style.order);
    memset(file + 36, 0xFF, 160);
    span_copy(file + 196, SPAN("LLQA"));
    span_copy(file + 204, SPAN("PAY.IN"));

    add_message(1, 1, 100, 0); /* it runs on into block 2 */
    add_message(2, 3, 200, 6);
    add_message(3, 4, 300, 0);
    if (!span_is(harm, "unused"))
        set_link(file + 68, 4);
    set_link(block(4) + 8, span_is(harm, "outside") ? 99 : 3);
    if (span_is(harm, "loop"))
        set_link(block(3) + 8, 4);
    if (span_is(harm, "overwritten")) {
        memset(block(2), 0, BLOCK);
        add_message(4, 2, 10, 0);
    }
    sink_write(&dump.out, span_at(file, span_is(harm, "unused") ? HEADER : sizeof file));
    sink_close(&dump.out);
    return 0;
}
