/*
 * script-dump: writes a constructed dump from a script on standard input, one step a line or with
 * semicolons between. TXN is a number, xaN, or - for outside syncpoint. Values take %XX escapes.
 *
 *   start | prepare | commit | rollback | end  TXN
 *   put TXN QUEUE SLOT ID [KEY=VALUE ...]      get | undo  TXN QUEUE SLOT
 *   purge QUEUE       other TYPE       table TXN ...       line TEXT
 *   at TIME           wait SECONDS     skip BYTES          style KEY=VALUE ...
 *   image QUEUE [BYTES]    a media image, whose type the programs do not know
 *   advance                a jump to the next extent; an earlier step gives style extent=PAGES
 *
 * The file header is written at the first step that is not a style.
 *
 * See set_style and set_put_key for the keys, and support/headers.h for header= and props=.
 */

#include "base/map.h"
#include "base/memory.h"
#include "cli/cli.h"
#include "mq/codepage.h"
#include "stream/escape.h"
#include "support/headers.h"

struct chain_end {
    uint64_t first, last;
};

struct put {
    struct image image;
    struct content_labels labels;
    struct buf body, properties;
    size_t piece_size, part_header, dropped, stale;
    bool parts_first, links, chains, reversed;
};

static struct dumptext dump;
static struct map strings, chains;
static struct buf scratch;

static struct span keep(struct span escaped)
{
    return map_key(map_obtain(&strings, unescape_into(&scratch, escaped), 0));
}

static uint32_t take_number(struct span *line)
{
    return (uint32_t)span_u64_or(span_take_word(line), 0);
}

static struct xid xid_of(struct span word)
{
    const bool is_xa = span_take(&word, SPAN("xa"));

    return (struct xid){(uint32_t)span_u64_or(word, 0), is_xa};
}

static moment time_of(struct span text)
{
    const moment whole = moment_parse(text);

    if (span_is(text, "none"))
        return NO_MOMENT;
    return whole != NO_MOMENT ? whole : moment_midnight(dump.now) + moment_take_clock(&text);
}

static void write_chained(struct span txn, struct entry entry)
{
    struct chain_end *chain = map_obtain(&chains, txn, sizeof *chain);

    entry.xid = xid_of(txn);
    if (entry.xid.number && !span_has(span_of(entry.type), "Start"))
        entry.prev = chain->last;
    chain->last = dumptext_record(&dump, &entry);
    if (entry.prev == 0)
        chain->first = chain->last;
}

static void set_style(struct span key, struct span value)
{
    struct style *style = &dump.style;

    if (span_is(key, "time")) {
        style->has_creation_time = span_is(value, "creation");
        style->has_arrival = !span_is(value, "puttime");
    } else if (span_is(key, "zone")) {
        style->zone = value.ptr;
    } else if (span_is(key, "ahead")) {
        moment_take_zone(&value, &style->zone_ahead);
    } else if (span_is(key, "gutter")) {
        style->gutter = span_is(value, "none") ? GUTTER_NONE : GUTTER_EBCDIC;
    } else if (span_is(key, "width") || span_is(key, "group")) {
        *(span_is(key, "width") ? &style->width : &style->group) = (size_t)span_u64_or(value, 1);
    } else if (span_is(key, "order")) {
        style->order = span_is(value, "big") ? ORDER_BIG : ORDER_LITTLE;
    } else if (span_is(key, "overhead")) {
        style->overhead = span_is(value, "yes") ? USUAL_OVERHEAD : span_u64_or(value, 0);
    } else if (span_is(key, "extent") || span_is(key, "base")) {
        *(span_is(key, "base") ? &style->base : &style->extent_pages) = span_u64_or(value, 0);
    } else if (span_is(key, "closing")) {
        style->runs_out = span_is(value, "error");
    } else if (span_is(key, "offsets")) {
        style->has_hex_offsets = span_is(value, "hex");
    } else if (span_is(key, "data") || span_is(key, "names")) {
        *(span_is(key, "data") ? &style->has_data : &style->has_names) = span_is(value, "yes");
    } else {
        fault(NULL, "unknown style %.*s", SPAN_ARG(key));
    }
}

static bool set_piece_key(struct put *put, struct span key, size_t number)
{
    if (span_is(key, "pieces"))
        put->piece_size = number;
    else if (span_is(key, "partheader"))
        put->part_header = number;
    else if (span_is(key, "drop"))
        put->dropped = number;
    else if (span_is(key, "stale"))
        put->stale = number;
    else if (span_is(key, "partsfirst"))
        put->parts_first = true;
    else if (span_is(key, "reversed"))
        put->reversed = true;
    else if (span_is(key, "nolinks"))
        put->links = false;
    else if (span_is(key, "nochain"))
        put->chains = false;
    else
        return false;
    return true;
}

/* Keys act in order, so body= and ccsid= come before text=, and inner headers before outer ones. */
static bool set_content_key(struct put *put, struct span key, struct span value)
{
    if (span_is(key, "body")) {
        buf_set(&put->body, value);
    } else if (span_is(key, "text")) {
        codepage_encode(buf_clear(&put->body), value, put->labels.ccsid, dump.style.order);
    } else if (span_is(key, "size")) {
        for (size_t i = 0; put->body.len < span_u64_or(value, 0); i++)
            buf_printf(&put->body, "%zu,", i);
        put->body.len = (size_t)span_u64_or(value, 0);
    } else if (span_is(key, "format")) {
        put->labels.format = value.ptr;
    } else if (span_is(key, "ccsid")) {
        span_to_i32(value, &put->labels.ccsid);
    } else if (span_is(key, "header")) {
        header_prepend(&put->body, &put->labels, value, dump.style.order);
    } else if (span_is(key, "props")) {
        properties_add(&put->properties, value, dump.style.order);
    } else {
        return false;
    }
    return true;
}

static void set_put_key(struct put *put, struct span key, struct span value)
{
    struct image *image = &put->image;
    const uint32_t number = (uint32_t)span_u64_or(value, 0);

    if (span_is(key, "corr") || span_is(key, "group"))
        id_of_number(span_is(key, "corr") ? image->correlid : image->groupid, number);
    else if (span_is(key, "puttime") || span_is(key, "arrival"))
        *(span_is(key, "puttime") ? &image->put_time : &image->arrival) = time_of(value);
    else if (span_is(key, "expiry") || span_is(key, "report"))
        *(span_is(key, "expiry") ? &image->expiry : &image->report) = (int32_t)number;
    else if (span_is(key, "feedback"))
        image->feedback = (int32_t)number;
    else if (span_is(key, "channel"))
        memcpy(memset(image->correlid, ' ', 20), value.ptr, smaller(value.len, 20));
    else if (span_is(key, "appl") || span_is(key, "user") || span_is(key, "replyq"))
        *(span_is(key, "appl")   ? &image->appl
          : span_is(key, "user") ? &image->user
                                 : &image->reply_q) = value.ptr;
    else if (!set_piece_key(put, key, number) && !set_content_key(put, key, value))
        fault(NULL, "unknown key %.*s", SPAN_ARG(key));
}

/* Another queue's record stands between each two pieces. Piece n is in slot 100 * SLOT + n. */
static void write_pieces(const struct put *put, struct span txn, struct entry entry,
                         struct span stored)
{
    const size_t count = (stored.len + put->piece_size - 1) / put->piece_size;
    const uint32_t slot = entry.slot;
    struct buf piece = {0};

    for (size_t step = 0; step < count; step++) {
        const size_t turn = put->parts_first ? (step + 1) % count : step;
        const size_t n = put->reversed && turn ? count - turn : turn;

        buf_clear(&piece);
        if (n > 0)
            part_header_add(&piece, put->links && n + 1 < count ? 100 * slot + (uint32_t)n + 1 : 0,
                            put->part_header, dump.style.order);
        buf_add(&piece, span_part(stored, n * put->piece_size, put->piece_size));
        entry.type = n ? "AQM Put Part" : "AQM Put Message";
        entry.slot = n ? 100 * slot + (uint32_t)n : slot;
        entry.data = buf_span(&piece);
        if (step > 0)
            dumptext_record(&dump,
                            &(struct entry){.type = "AQM Queue Attributes", .queue = "OTHER.Q"});
        const uint64_t pos = dump.pos;

        if (n + 1 != put->dropped)
            write_chained(txn, entry);
        entry.prev = put->chains ? pos : 0;
    }
    buf_free(&piece);
}

static void write_put(struct span txn, struct entry entry, struct span line)
{
    struct put put = {.image = image_usual(&dump),
                      .piece_size = SIZE_MAX / 2,
                      .part_header = 16,
                      .links = true,
                      .chains = true};
    struct image *image = &put.image;
    const uint32_t id = take_number(&line);
    struct buf stored = {0};

    id_of_number(image->msgid, id);
    put.labels = (struct content_labels){image->format, image->encoding, image->ccsid};
    if (!span_has(line, "size="))
        buf_printf(&put.body, "message %lu", (unsigned long)id);
    for (struct span value; (value = span_take_word(&line)).len;) {
        const struct span key = span_take_until(&value, '=');

        set_put_key(&put, key, keep(value));
    }
    image->format = put.labels.format;
    image->encoding = put.labels.encoding;
    image->ccsid = put.labels.ccsid;
    image->slot = entry.slot;
    image->next_slot = put.links && 448 + put.properties.len + put.body.len > put.piece_size
                           ? 100 * entry.slot + 1
                           : 0;
    image->properties = buf_span(&put.properties);
    image->body = buf_span(&put.body);
    image_add(&stored, image, &dump.style);
    buf_add_repeated(&stored, 'S', put.stale);
    entry.has_data = true;
    write_pieces(&put, txn, entry, buf_span(&stored));
    buf_free(&stored);
    buf_free(&put.body);
    buf_free(&put.properties);
}

static void write_table(struct span txns)
{
    size_t count = 0;

    for (struct span rest = txns; span_take_word(&rest).len;)
        count++;
    dumptext_record(&dump, &(struct entry){.type = "ALM Start Checkpoint"});
    dumptext_record(&dump, &(struct entry){.type = "ATM Transaction Table"});
    dumptext_line(&dump, "TranCount . . . : %zu", count);
    for (struct span txn; (txn = span_take_word(&txns)).len;) {
        const struct chain_end *chain = map_find(&chains, txn);

        dumptext_xtranid(&dump, xid_of(txn));
        dumptext_lsn_field(&dump, "FirstLSN  . . . :", chain ? chain->first : 1000);
        dumptext_lsn_field(&dump, "LastLSN . . . . :", chain ? chain->last : 2000);
    }
    dumptext_record(&dump, &(struct entry){.type = "ALM End Checkpoint"});
    dumptext_lsn_field(&dump, "OldestLSN . . . :", 1000);
}

static bool write_operation(struct span verb, struct span line)
{
    static const char *const types[][2] = {
        {"start", "ATM Start Transaction"},   {"prepare", "ATM Prepare Transaction"},
        {"commit", "ATM Commit Transaction"}, {"rollback", "ATM Rollback Transaction"},
        {"end", "ATM End Transaction"},       {"get", "AQM Get Message"},
        {"undo", "AQM Undo Put Message"},     {"put", ""},
    };

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!span_is(verb, types[i][0]))
            continue;
        const struct span txn = span_take_word(&line), queue = span_take_word(&line);
        const struct entry entry = {.type = types[i][1],
                                    .queue = queue.len ? keep(queue).ptr : NULL,
                                    .slot = take_number(&line)};

        if (span_is(verb, "put"))
            write_put(txn, entry, line);
        else
            write_chained(txn, entry);
        return true;
    }
    return false;
}

static void write_image(struct span line)
{
    const char *queue = keep(span_take_word(&line)).ptr;

    dumptext_record(&dump,
                    &(struct entry){.type = "AOM Media Image",
                                    .queue = queue,
                                    .unprinted = (size_t)span_u64_or(span_trim(line), 6000)});
}

static void begin_once(void)
{
    if (dump.written == 0)
        dumptext_begin(&dump);
}

static void run_step(struct span line)
{
    const struct span verb = span_take_word(&line);
    int64_t length;

    line = span_trim(line);
    if (verb.len && !span_is(verb, "style"))
        begin_once();
    if (span_is(verb, "style")) {
        for (struct span value; (value = span_take_word(&line)).len;) {
            const struct span key = span_take_until(&value, '=');

            set_style(key, keep(value));
        }
    } else if (span_is(verb, "at")) {
        dump.now = time_of(line);
    } else if (span_is(verb, "wait") && duration_parse(line, &length)) {
        dump.now += length;
    } else if (span_is(verb, "skip")) {
        dump.pos += span_u64_or(line, 0);
    } else if (span_is(verb, "advance") && dump.style.extent_pages) {
        dumptext_advance(&dump);
    } else if (span_is(verb, "image")) {
        write_image(line);
    } else if (span_is(verb, "line")) {
        dumptext_line(&dump, "%s", keep(line).ptr);
    } else if (span_is(verb, "other")) {
        dumptext_record(&dump, &(struct entry){.type = keep(line).ptr});
    } else if (span_is(verb, "purge")) {
        dumptext_record(&dump, &(struct entry){.type = "AQM Purge Queue", .queue = keep(line).ptr});
    } else if (span_is(verb, "table")) {
        write_table(line);
    } else if (verb.len && !write_operation(verb, line)) {
        fault(NULL, "unknown step %.*s", SPAN_ARG(verb));
    }
}

int main(int argc, char **argv)
{
    static const struct program program = {"script-dump", "", "script-dump [SCRIPT]", 0};
    struct source source;
    const char *argument;

    cli_start(&program, argc, argv);
    cli_option(&argument);
    if (!cli_next_source(&source))
        cli_give_up();
    dumptext_open(&dump);
    for (struct span line; source_line(&source, &line);)
        for (line = span_take_until(&line, '#'); line.len;)
            run_step(span_take_until(&line, ';'));
    begin_once();
    dumptext_end(&dump);
    source_close(&source);
    return 0;
}
