#include "show/sheet.h"

#include <inttypes.h>

#include "base/hex.h"
#include "base/why.h"
#include "mq/codepage.h"
#include "mq/constants.h"
#include "mq/content.h"
#include "mq/pcf_text.h"
#include "show/look_of_bytes.h"
#include "show/names.h"
#include "show/terminal.h"
#include "stream/escape.h"

enum { INDENT = 2, NAME_WIDTH = 18, PCF_NAME_WIDTH = 34 };

/* The keys that say where a message is, and what is in doubt about it. */
static const struct {
    enum attr key;
    const char *name;
} notes[] = {
    {ATTR_ARRIVAL, "Arrived"},         {ATTR_LIVE, "Still on queue"},
    {ATTR_DESTQM, "Bound for"},        {ATTR_RULE, "Rule"},
    {ATTR_ACTION, "Action"},           {ATTR_TARGET, "Target"},
    {ATTR_TARGETQM, "Target manager"}, {ATTR_ERROR, "Error"},
    {ATTR_WARNING, "Warning"},         {ATTR_MASKED, "Masked with key"},
};

/* What the words of `doubt` and `assumed` mean. */
static const struct {
    enum attr key;
    unsigned bit;
    const char *text;
} cautions[] = {
    {ATTR_DOUBT, DOUBT_LOSSY, "lossy: the unload file does not keep line ends"},
    {ATTR_DOUBT, DOUBT_SQUEEZED, "squeezed: blanks may have been lost"},
    {ATTR_DOUBT, DOUBT_UNCLOSED, "unclosed: nothing shows that this is all of the message"},
    {ATTR_DOUBT, DOUBT_UNEVEN, "uneven: a short line may have lost bytes"},
    {ATTR_DOUBT, DOUBT_UNTERMINATED, "unterminated: the file ends inside a line"},
    {ATTR_DOUBT, DOUBT_PROPERTIES, "properties: they were listed apart, and are not in the body"},
    {ATTR_DOUBT, DOUBT_DESCRIPTOR, "descriptor: the input lacks some or all of it"},
    {ATTR_ASSUMED, ASSUMED_ORDER, "order: its pieces were joined in the order of the log"},
    {ATTR_ASSUMED, ASSUMED_COMPACTION, "compaction: whether it is MQ's own copy is inferred"},
    {ATTR_ASSUMED, ASSUMED_PUTTIME, "puttime: the only time known is the one in its descriptor"},
    {ATTR_ASSUMED, ASSUMED_GAP, "gap: records that are missing could change its outcome"},
    {ATTR_ASSUMED, ASSUMED_VERSION, "version: its stored header is of an unknown version"},
    {ATTR_ASSUMED, ASSUMED_LAYOUT, "layout: a field of its stored header seems out of place"},
};

static void put_line(struct sheet *sheet, size_t depth, size_t width, struct span name,
                     struct span value)
{
    struct buf *text = &sheet->out->pending;

    buf_add_repeated(text, ' ', INDENT * (depth + 1));
    const size_t used = terminal_put(sheet->out, name);

    if (value.len)
        buf_add_repeated(text, ' ', used < width ? width - used : 1);
    terminal_put(sheet->out, value);
    buf_add_char(text, '\n');
}

static void put_field(struct sheet *sheet, struct span name, struct span value)
{
    put_line(sheet, 0, NAME_WIDTH, name, value);
}

static void put_number(struct sheet *sheet, struct span name, int32_t number)
{
    field_number_add(buf_clear(&sheet->value), name, number);
    put_field(sheet, name, buf_span(&sheet->value));
}

static void put_id(struct sheet *sheet, struct span name, struct span bytes)
{
    hex_add(buf_clear(&sheet->value), bytes, HEX_LOWER);
    if (bytes.len == ID_SIZE)
        id_text_add(&sheet->value, bytes);
    put_field(sheet, name, buf_span(&sheet->value));
}

/* Prints nothing where there is no value. */
static void put_escaped(struct sheet *sheet, const char *name, struct span escaped)
{
    if (escaped.len)
        put_field(sheet, span_of(name), unescape_into(&sheet->value, escaped));
}

static void put_time(struct sheet *sheet, const struct row *row)
{
    const struct span until = row_attr(row, ATTR_UNTIL), from = row->col[COL_TIME];
    const bool has_end = until.len && !span_is(until, "end");
    struct buf *text = buf_clear(&sheet->name);

    /* Such a time is only the descriptor's, which any sender can set. */
    if (row_assumes(row, ASSUMED_PUTTIME))
        return;
    if (from.len && has_end)
        buf_printf(text, "between %.*s and %.*s", SPAN_ARG(from), SPAN_ARG(until));
    else if (from.len)
        buf_printf(text, "%.*s%s", SPAN_ARG(from), until.len ? " or later" : "");
    else if (has_end)
        buf_printf(text, "%.*s or earlier", SPAN_ARG(until));
    put_escaped(sheet, "Time", buf_span(text));
}

static void put_place(struct sheet *sheet, const struct row *row)
{
    struct buf *text = &sheet->out->pending;
    const enum why why = why_named(row_attr(row, ATTR_WHY), WHY_NONE);

    buf_printf(text, "%s%s %" PRIu64, sheet->shown++ ? "\n" : "",
               row->op == OP_PUTPART ? "Part of a message" : "Message", row->pos);
    buf_add_string(text, row->col[COL_QUEUE].len ? " on " : "");
    terminal_put(sheet->out, unescape_into(&sheet->value, row->col[COL_QUEUE]));
    buf_add_char(text, '\n');
    put_escaped(sheet, "Queue manager", row_attr(row, ATTR_QMGR));
    put_time(sheet, row);
    put_escaped(sheet, "LSN", row->col[COL_LSN]);
    put_escaped(sheet, "Transaction", row->col[COL_TXN]);
    put_escaped(sheet, "XID", row->col[COL_XID]);
    if (row->op != OP_MSG)
        put_escaped(sheet, "Outcome of put",
                    row->outcome == OUTCOME_NONE ? SPAN("not worked out: mqlog-txn does that")
                                                 : row->col[COL_OUTCOME]);
    if (why != WHY_NONE) {
        put_field(sheet, SPAN("Because"), span_of(why_texts[why].cause));
        put_field(sheet, SPAN("Remedy"), span_of(why_texts[why].remedy));
    }
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        put_escaped(sheet, notes[i].name, row_attr(row, notes[i].key));
    for (size_t i = 0; i < COUNT_OF(cautions); i++) {
        const bool is_doubt = cautions[i].key == ATTR_DOUBT;

        if ((is_doubt ? row_doubts(row) : row_assumptions(row)) & cautions[i].bit)
            put_field(sheet, is_doubt ? SPAN("Doubt") : SPAN("Assumed"), span_of(cautions[i].text));
    }
}

static void put_descriptor_field(struct sheet *sheet, const struct row *row,
                                 const struct descriptor_field *field)
{
    const struct descriptor *md = &sheet->message.parts.md;
    const struct span name = span_of(field->name), bytes = descriptor_bytes(md, field);
    const struct span given =
        field->key.len ? attrs_find(row->col[COL_ATTRS], field->key) : NO_SPAN;
    const bool was_stored = row->op == OP_PUT || row_has(row, ATTR_ARRIVAL);

    if (field->stored_at < 0 && was_stored && given.len == 0) {
        put_field(sheet, name, SPAN("not recorded"));
    } else if (field->type == FIELD_NUMBER) {
        put_number(sheet, name, descriptor_number(md, field));
    } else if (field->type == FIELD_BYTES) {
        put_id(sheet, name, bytes);
    } else {
        put_field(sheet, name,
                  given.len ? unescape_into(&sheet->value, given) : span_unpadded(bytes));
    }
}

static void put_descriptor(struct sheet *sheet, const struct row *row)
{
    if (!row_has_descriptor(row)) {
        sink_write(sheet->out, SPAN("MQMD: not known\n"));
        return;
    }
    const bool is_whole = !(row_doubts(row) & DOUBT_DESCRIPTOR);
    const bool has_format = row->col[COL_FORMAT].len > 0; /* a header gave the other labels too */
    struct descriptor defaults;

    descriptor_reset(&defaults);
    sink_write(sheet->out,
               is_whole
                   ? SPAN("MQMD\n")
                   : SPAN("MQMD: the input lacks some or all of it, so defaults are left out\n"));
    for (const struct descriptor_field *field = descriptor_fields;
         field < descriptor_fields + DESCRIPTOR_FIELDS; field++)
        if (is_whole || (field->always && has_format) ||
            !span_equal(descriptor_bytes(&sheet->message.parts.md, field),
                        descriptor_bytes(&defaults, field)))
            put_descriptor_field(sheet, row, field);
}

static void put_header_field(struct sheet *sheet, struct span key, struct span value)
{
    const struct span name = header_field_name(key);
    char id[ID_SIZE];
    int32_t number;

    /* A text field may be all digits, and then keeps its leading zeros. */
    if (((!span_starts(value, SPAN("0")) || value.len == 1) && span_to_i32(value, &number)) ||
        (span_is(name, "Reason") && constant_value(FAMILY_REASON, value, &number)))
        put_number(sheet, name, number);
    else if (span_ends(name, SPAN("Id")) && value.len == 2 * sizeof id && id_parse(id, value))
        put_id(sheet, name, span_at(id, ID_SIZE));
    else
        put_field(sheet, name, unescape_into(&sheet->value, value));
}

/* From the keys, which stand in the order of the chain, and are there without the body too. */
static void put_headers(struct sheet *sheet, const struct row *row)
{
    struct span attrs = row->col[COL_ATTRS], open = NO_SPAN;
    unsigned open_use = 0, use;

    for (struct span key, value; attrs_next(&attrs, &key, &value);) {
        const struct span kind = span_first(key, span_index(key, '.'));

        if (kind.len == key.len || span_is(kind, "prop") || !content_owns_key(key))
            continue;
        key = key_without_use(key, &use);
        if (!span_equal(kind, open) || use != open_use) {
            buf_set(&sheet->name, SPAN("MQ"));
            for (size_t i = 0; i < kind.len; i++)
                buf_add_char(&sheet->name, to_upper(kind.ptr[i]));
            sink_write(sheet->out,
                       span_is(kind, "other") ? SPAN("Unknown header") : buf_span(&sheet->name));
            sink_write(sheet->out, SPAN("\n"));
        }
        open = kind;
        open_use = use;
        put_header_field(sheet, key, value);
    }
}

static void put_properties(struct sheet *sheet, const struct row *row)
{
    struct span attrs = row->col[COL_ATTRS], heading = SPAN("Properties\n");

    for (struct span key, value; attrs_next(&attrs, &key, &value);) {
        if (!span_take(&key, SPAN("prop.")))
            continue;
        sink_write(sheet->out, heading);
        heading = NO_SPAN;
        put_field(sheet, unescape_into(&sheet->name, key), unescape_into(&sheet->value, value));
    }
}

static void put_pcf_header(struct sheet *sheet, const struct pcf_header *header)
{
    const struct {
        const char *name;
        int32_t value;
    } fields[] = {{"Type", header->type},
                  {"Command", header->command},
                  {"MsgSeqNumber", header->seq_number},
                  {"Control", header->control},
                  {"CompCode", header->comp_code},
                  {"Reason", header->reason}};

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        field_number_add(buf_clear(&sheet->value), span_of(fields[i].name), fields[i].value);
        put_line(sheet, 0, PCF_NAME_WIDTH, span_of(fields[i].name), buf_span(&sheet->value));
    }
}

/* False if some of it was not understood. */
static bool put_pcf_block(struct sheet *sheet, struct pcf_walker *walker)
{
    bool is_understood = true;
    size_t depth = 0;

    sink_write(sheet->out, SPAN("PCF\n"));
    if (walker->order != ORDER_UNKNOWN)
        put_pcf_header(sheet, &walker->header);
    for (struct pcf_parameter parameter; pcf_next(walker, &parameter); depth = walker->depth) {
        if (parameter.kind == PCF_GROUP_END)
            continue;
        constant_add(buf_clear(&sheet->name), FAMILY_PARAMETER, parameter.id);
        buf_clear(&sheet->value);
        if (parameter.kind != PCF_GROUP)
            is_understood &= pcf_values_add(&sheet->value, &parameter);
        put_line(sheet, depth, PCF_NAME_WIDTH, buf_span(&sheet->name), buf_span(&sheet->value));
    }
    if (walker->problem)
        put_line(sheet, 0, PCF_NAME_WIDTH, SPAN("Not understood"), span_of(walker->problem));
    return is_understood && !walker->problem && walker->rest.len == 0;
}

static void put_missing_body(struct sheet *sheet, const struct row *row)
{
    const uint64_t length = span_u64_or(row->col[COL_LENGTH], UINT64_MAX);
    struct buf *text = &sheet->out->pending;

    buf_add_string(text, "Body: ");
    if (length != UINT64_MAX)
        buf_printf(text, "%" PRIu64 " byte%s%s", length, plural(length), length ? ", " : "\n");
    if (length)
        buf_add_string(text, row_has(row, ATTR_MASKED)   ? "removed by mqlog-mask\n"
                             : row_has(row, ATTR_NODATA) ? "the dump was made without data\n"
                                                         : "not in this stream\n");
}

static void put_payload(struct sheet *sheet, const struct row *row)
{
    const struct chain *chain = &sheet->message.parts.chain;
    bool pcf_is_all = pcf_is_format(chain->labels.format) && !sheet->wants_hex;
    struct pcf_walker walker;
    struct span text;

    for (size_t cursor = 0; pcf_open_next(&walker, chain, &cursor);)
        pcf_is_all &= put_pcf_block(sheet, &walker);
    if (pcf_is_all)
        return;
    buf_printf(&sheet->out->pending, "%s: %zu byte%s",
               !row_has_descriptor(row) ? "Data"
               : chain->problem         ? "Data, from a header that is cut or not understood"
                                        : "Payload",
               chain->payload.len, plural(chain->payload.len));
    const char *likelier = likelier_code_page(chain->payload, &chain->labels);

    if (likelier)
        buf_printf(&sheet->out->pending, ", which look like %s, not CCSID %" PRId32, likelier,
                   chain->labels.ccsid);
    buf_add_char(&sheet->out->pending, '\n');
    if (!sheet->wants_hex && payload_as_text(&sheet->message, &text))
        terminal_put_lines(sheet->out, text);
    else
        terminal_put_hex(sheet->out, chain->payload, ccsid_is_ebcdic(chain->labels.ccsid));
}

static void take_row(void *context, struct row *row)
{
    struct sheet *sheet = context;

    if (!row_is_message(row) && row->op != OP_PUTPART)
        return;
    shown_message_read(&sheet->message, row);
    put_place(sheet, row);
    put_descriptor(sheet, row);
    put_headers(sheet, row);
    put_properties(sheet, row);
    if (row->col[COL_BODY].len)
        put_payload(sheet, row);
    else
        put_missing_body(sheet, row);
    sink_settle(sheet->out);
}

struct row_consumer sheet_open(struct sheet *sheet, struct sink *out)
{
    sheet->out = out;
    return (struct row_consumer){take_row, sheet, NULL};
}

void sheet_free(struct sheet *sheet)
{
    shown_message_free(&sheet->message);
    buf_free(&sheet->name);
    buf_free(&sheet->value);
}
