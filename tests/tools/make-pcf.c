/*
 * usage: make-pcf [-b | -e] <script. Writes a body as the X lines of an unload file: little-endian
 * ASCII, or with -b big-endian, or with -e big-endian EBCDIC. The script has a command on each
 * line, or between semicolons. Lengths and counts are worked out.
 *
 *   eph [FORMAT]              an MQEPH, up to its `end`; a `pcf` must come next
 *   pcf TYPE COMMAND [REASON] an MQCFH
 *   group ID                  an MQCFGR, up to its `end`
 *   int ID NUMBER, string ID TEXT, bytes ID HEX
 *   parameter TYPE ID         any other parameter, up to its `end`
 *   words NUMBER..., text WIDTH TEXT, hex HEX    plain data
 *
 * What is still open at the end of the script is ended.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/hex.h"
#include "base/source.h"
#include "mq/codepage.h"

enum { DEPTH = 64, BYTES_PER_LINE = 25 };

struct level {
    size_t start;
    size_t length_at; /* from `start`; 0 for a group, whose length leaves out its members */
    size_t outer_count_at;
};

static struct buf body;
static enum byte_order order = ORDER_LITTLE;
static int32_t ccsid = CCSID_LATIN1;
static struct level levels[DEPTH];
static size_t depth, count_at;

static _Noreturn void refuse(struct span what)
{
    (void)fprintf(stderr, "make-pcf: cannot use '%.*s'\n", SPAN_ARG(what));
    exit(2);
}

static int32_t take_number(struct span *arguments)
{
    const struct span word = span_take_word(arguments);
    int32_t number = 0;

    if (word.len && !span_to_i32(word, &number))
        refuse(word);
    return number;
}

static void add_word(int32_t value)
{
    write_u32(buf_room(&body, 4), (uint32_t)value, order);
    body.len += 4;
}

static void add_text(struct span text, size_t width)
{
    const size_t end = body.len + width;

    if (!codepage_encode(&body, text, ccsid, order))
        refuse(text);
    while (body.len < end)
        buf_add_char(&body, ccsid == CCSID_LATIN1 ? ' ' : '\x40');
}

static void add_hex(struct span digits)
{
    if (!hex_read(buf_room(&body, digits.len), digits))
        refuse(digits);
    body.len += digits.len / 2;
}

static void open_level(size_t length_at)
{
    if (depth == DEPTH)
        refuse(SPAN("so many levels"));
    levels[depth++] = (struct level){body.len, length_at, count_at};
}

static void end_level(void)
{
    if (depth == 0)
        refuse(SPAN("end"));
    const struct level *level = &levels[--depth];

    /* MQ's padding can be anything, so a reader must not rely on it. */
    buf_add_repeated(&body, '\x06', round_up_to_4(body.len) - body.len);
    if (level->length_at)
        write_u32(body.ptr + level->start + level->length_at, (uint32_t)(body.len - level->start),
                  order);
    count_at = level->outer_count_at;
}

static void open_parameter(int32_t type, int32_t id)
{
    if (count_at == 0)
        refuse(SPAN("a parameter before pcf"));
    write_u32(body.ptr + count_at, read_u32(buf_span(&body), count_at, order) + 1, order);
    open_level(type == 20 ? 0 : 4);
    add_word(type);
    add_word(16);
    add_word(id);
}

static void open_count(void)
{
    count_at = body.len;
    add_word(0);
}

static void open_eph(struct span format)
{
    open_level(8);
    add_text(SPAN("EPH"), 4);
    add_word(1);
    add_word(0);
    add_word(order == ORDER_BIG ? 273 : 546);
    add_word(ccsid);
    add_text(format, 8);
    add_word(0);
}

static void add_pcf_header(struct span arguments)
{
    add_word(take_number(&arguments));
    add_word(36);
    add_word(3);
    add_word(take_number(&arguments));
    add_word(1);
    add_word(1);
    const int32_t reason = take_number(&arguments);

    add_word(reason != 0);
    add_word(reason);
    open_count();
}

static void add_counted(bool is_text, int32_t id, struct span value)
{
    open_parameter(is_text ? 4 : 9, id);
    if (is_text)
        add_word(0);
    const size_t length_at = body.len;

    add_word(0);
    if (is_text)
        add_text(value, 0);
    else
        add_hex(value);
    write_u32(body.ptr + length_at, (uint32_t)(body.len - length_at - 4), order);
    end_level();
}

static void obey_numbered(struct span command, struct span arguments)
{
    const int32_t number = take_number(&arguments);

    arguments = span_trim(arguments);
    if (span_is(command, "group")) {
        open_parameter(20, number);
        open_count();
    } else if (span_is(command, "int")) {
        open_parameter(3, number);
        add_word(take_number(&arguments));
        end_level();
    } else if (span_is(command, "string") || span_is(command, "bytes")) {
        add_counted(span_is(command, "string"), number, arguments);
    } else if (span_is(command, "parameter")) {
        open_parameter(number, take_number(&arguments));
    } else if (span_is(command, "text")) {
        add_text(arguments, (size_t)number);
    } else if (span_is(command, "words")) {
        for (add_word(number); arguments.len;)
            add_word(take_number(&arguments));
    } else {
        refuse(command);
    }
}

static void obey(struct span arguments)
{
    const struct span command = span_take_word(&arguments);

    arguments = span_trim(arguments);
    if (span_is(command, "eph"))
        open_eph(arguments);
    else if (span_is(command, "pcf"))
        add_pcf_header(arguments);
    else if (span_is(command, "hex"))
        add_hex(arguments);
    else if (span_is(command, "end"))
        end_level();
    else if (command.len)
        obey_numbered(command, arguments);
}

int main(int argc, char **argv)
{
    struct source script;

    if (argc > 1)
        order = ORDER_BIG;
    if (argc > 1 && strcmp(argv[1], "-e") == 0)
        ccsid = CCSID_EBCDIC;
    if (!source_open(&script, "-"))
        return 2;
    for (struct span line; source_line(&script, &line);)
        while (line.len)
            obey(span_take_until(&line, ';'));
    while (depth)
        end_level();
    for (size_t at = 0; at < body.len; at += BYTES_PER_LINE) {
        const struct span bytes = span_part(buf_span(&body), at, BYTES_PER_LINE);
        char digits[2 * BYTES_PER_LINE];

        hex_write(digits, bytes, HEX_UPPER);
        printf("X %.*s\n", (int)(2 * bytes.len), digits);
    }
    source_close(&script);
    buf_free(&body);
    return fflush(stdout) != 0;
}
