#include "mq/content.h"

#include "base/hash.h"
#include "base/hex.h"
#include "mq/codepage.h"
#include "mq/constants.h"
#include "mq/pcf_text.h"
#include "stream/escape.h"

enum { KEY_LIMIT = 4096 };
#define PROPERTY_BYTES_LIMIT (8 * MIB)

enum shown_as { AS_NUMBER, AS_REASON, AS_TEXT, AS_HEX, AS_TIME };

/* The Authenticator fields of MQCIH and MQIIH are left out: they can hold passwords. */
static const struct header_field {
    enum header_kind kind;
    enum shown_as shown_as;
    const char *name;
    size_t at, size; /* a size of 0 runs to the end of the header */
} header_fields[] = {
    {HEADER_DLH, AS_REASON, "reason", DLH_REASON_AT, 4},
    {HEADER_DLH, AS_TEXT, "destq", DLH_DESTQ_AT, NAME_SIZE},
    {HEADER_DLH, AS_TEXT, "destqm", DLH_DESTQM_AT, NAME_SIZE},
    {HEADER_DLH, AS_NUMBER, "appltype", 124, 4},
    {HEADER_DLH, AS_TEXT, "appl", 128, 28},
    {HEADER_DLH, AS_TIME, "puttime", 156, 16},
    {HEADER_XQH, AS_TEXT, "destq", 8, NAME_SIZE},
    {HEADER_XQH, AS_TEXT, "destqm", 56, NAME_SIZE},
    {HEADER_XQH, AS_HEX, "msgid", 152, ID_SIZE},
    {HEADER_XQH, AS_HEX, "correlid", 176, ID_SIZE},
    {HEADER_XQH, AS_TEXT, "replyq", 204, NAME_SIZE},
    {HEADER_XQH, AS_TEXT, "replyqm", 252, NAME_SIZE},
    {HEADER_XQH, AS_TEXT, "user", 300, 12},
    {HEADER_XQH, AS_TEXT, "appl", 380, 28},
    {HEADER_XQH, AS_TIME, "puttime", 408, 16},
    {HEADER_MDE, AS_HEX, "groupid", 32, ID_SIZE},
    {HEADER_MDE, AS_NUMBER, "seqnumber", 56, 4},
    {HEADER_MDE, AS_NUMBER, "offset", 60, 4},
    {HEADER_MDE, AS_NUMBER, "msgflags", 64, 4},
    {HEADER_MDE, AS_NUMBER, "originallength", 68, 4},
    {HEADER_RFH, AS_TEXT, "namevalues", RFH_SIZE, 0},
    {HEADER_CIH, AS_NUMBER, "returncode", 32, 4},
    {HEADER_CIH, AS_NUMBER, "compcode", 36, 4},
    {HEADER_CIH, AS_NUMBER, "reason", 40, 4},
    {HEADER_CIH, AS_TEXT, "function", 84, 4},
    {HEADER_CIH, AS_TEXT, "abendcode", 88, 4},
    {HEADER_CIH, AS_TEXT, "transactionid", 124, 4},
    {HEADER_IIH, AS_TEXT, "lterm", 32, 8},
    {HEADER_IIH, AS_TEXT, "mfsmap", 40, 8},
    {HEADER_IIH, AS_HEX, "traninstanceid", 64, 16},
    {HEADER_IIH, AS_TEXT, "commitmode", 81, 1},
    {HEADER_WIH, AS_TEXT, "service", 32, 32},
    {HEADER_WIH, AS_TEXT, "step", 64, 8},
    {HEADER_DH, AS_NUMBER, "records", 36, 4},
    {HEADER_RMH, AS_TEXT, "objecttype", 32, 8},
    {HEADER_RMH, AS_HEX, "instanceid", 40, ID_SIZE},
    {HEADER_RMH, AS_NUMBER, "datalength", 96, 4},
};

static void PRINTF_LIKE(2, 3) warn_of(struct content *content, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (content->warning.len == 0)
        buf_vprintf(&content->warning, format, args);
    va_end(args);
}

/* How often the key in `content->key` has been used, this time included. */
static unsigned use_key(struct content *content)
{
    const uint64_t hash = hash_bytes(buf_span(&content->key));

    for (size_t i = 0; i < content->keys.count; i++)
        if (content->keys.items[i].hash == hash)
            return ++content->keys.items[i].count;
    *ARRAY_PUSH(content->keys) = (struct key_use){hash, 1};
    return 1;
}

static void add_word(struct content *content, unsigned use, struct span value)
{
    if (use > 1)
        buf_printf(&content->key, ".%u", use);
    attrs_open(content->attrs, buf_span(&content->key));
    escape_add_word(content->attrs, value);
}

static void add_to_key(struct buf *key, struct span name)
{
    for (size_t at; (at = span_index(name, '=')) != NOT_FOUND; name = span_from(name, at + 1)) {
        escape_add_word(key, span_first(name, at));
        buf_add(key, SPAN("%3D"));
    }
    escape_add_word(key, name);
}

void content_add_property(struct content *content, const struct property *property)
{
    struct buf *value = buf_clear(&content->value);

    if (content->keys.count >= KEY_LIMIT ||
        content->attrs->len - content->attrs_start + property->value.len > PROPERTY_BYTES_LIMIT) {
        warn_of(content, "properties past the limit of 4096, or of 8 MiB, have no key");
        return;
    }
    buf_set(&content->key, SPAN("prop."));
    add_to_key(&content->key, property->folder);
    buf_add_char(&content->key, '.');
    add_to_key(&content->key, property->name);
    if (property->type == PROPERTY_INTEGER)
        buf_add_i64(value, property->integer);
    else if (property->type == PROPERTY_BYTES)
        hex_add(value, property->value, HEX_LOWER);
    add_word(content, use_key(content),
             property->type == PROPERTY_TEXT ? property->value : buf_span(value));
}

static void visit_property(void *content, const struct property *property)
{
    content_add_property(content, property);
}

static bool is_not_nul(char c)
{
    return c != '\0';
}

/* In a cut header, the start of a name counts only if padding shows that the name has ended. */
static bool is_there(const struct header *header, const struct header_field *field,
                     struct span bytes)
{
    const char blank = ccsid_is_ebcdic(header->ccsid) ? '\x40' : ' ';

    return bytes.len >= field->size ||
           (field->size == NAME_SIZE && bytes.len &&
            (bytes.ptr[bytes.len - 1] == blank || bytes.ptr[bytes.len - 1] == '\0'));
}

static void show_field(struct buf *value, const struct header *header,
                       const struct header_field *field)
{
    const struct span bytes =
        span_part(header->bytes, field->at, field->size ? field->size : PROPERTY_BYTES_LIMIT);
    struct moment_text text;

    if (!is_there(header, field, bytes))
        return;
    switch (field->shown_as) {
    case AS_NUMBER:
        buf_add_i64(value, read_i32(bytes, 0, header->order));
        break;
    case AS_REASON:
        constant_add(value, FAMILY_REASON, read_i32(bytes, 0, header->order));
        break;
    case AS_TEXT:
        codepage_add_field(value, bytes, header->ccsid);
        break;
    case AS_HEX:
        if (span_any(bytes, is_not_nul))
            hex_add(value, bytes, HEX_LOWER);
        break;
    case AS_TIME:
        codepage_add_field(value, bytes, header->ccsid);
        buf_set(value, moment_format(&text, moment_of_mq(span_first(buf_span(value), 8),
                                                         span_from(buf_span(value), 8))));
        break;
    }
}

/* Adds `content->value`. An empty value is counted too, so .2 always means the second header. */
static void add_header_word(struct content *content, const struct header *header, const char *name)
{
    buf_clear(&content->key);
    for (const char *c = header_types[header->kind].name; *c; c++)
        buf_add_char(&content->key, to_lower(*c));
    buf_add_char(&content->key, '.');
    buf_add_string(&content->key, name);
    const unsigned use = use_key(content);

    if (content->value.len)
        add_word(content, use, buf_span(&content->value));
    buf_clear(&content->value);
}

/* A date and time that make no moment are given as they stand. */
static void add_raw_time(struct content *content, const struct header *header,
                         const struct header_field *field)
{
    codepage_add_field(&content->value, span_part(header->bytes, field->at, 8), header->ccsid);
    add_header_word(content, header, "rawdate");
    codepage_add_field(&content->value, span_part(header->bytes, field->at + 8, 8), header->ccsid);
    add_header_word(content, header, "rawtime");
}

static void add_header(struct content *content, const struct header *header)
{
    buf_clear(&content->value);
    for (size_t i = 0; i < COUNT_OF(header_fields); i++) {
        const struct header_field *field = &header_fields[i];

        if (field->kind != header->kind)
            continue;
        show_field(&content->value, header, field);
        const bool has_value = content->value.len > 0;

        add_header_word(content, header, field->name);
        if (field->shown_as == AS_TIME && has_value) {
            /* No values, but they count, so that .2 means the second header here too. */
            add_header_word(content, header, "rawdate");
            add_header_word(content, header, "rawtime");
        } else if (field->shown_as == AS_TIME) {
            add_raw_time(content, header, field);
        }
    }
    if (!header_has_labels(header))
        return;
    buf_add_string(&content->value, header->next.format);
    add_header_word(content, header, "format");
    buf_add_i64(&content->value, header->next.encoding);
    add_header_word(content, header, "encoding");
    buf_add_i64(&content->value, header->next.ccsid);
    add_header_word(content, header, "ccsid");
    if (header->kind == HEADER_RFH2 && header->bytes.len >= RFH2_SIZE &&
        !properties_read_rfh2(&content->properties, header))
        warn_of(content, "an MQRFH2 folder is malformed");
}

static void add_chain(struct content *content, const struct chain *chain)
{
    struct header cut;

    content->is_cut = content->may_be_cut && chain_cut_header(chain, &cut);
    for (size_t i = 0; i < chain->count + content->is_cut; i++) {
        if (i == 0)
            attrs_open(content->attrs, attr_keys[ATTR_HEADERS]);
        else
            buf_add_char(content->attrs, ',');
        buf_add_string(content->attrs,
                       header_types[i < chain->count ? chain->headers[i].kind : cut.kind].name);
    }
    for (size_t i = 0; i < chain->count; i++)
        add_header(content, &chain->headers[i]);
    if (content->is_cut) {
        add_header(content, &cut);
        buf_printf(buf_clear(&content->warning), "the %s header is cut short",
                   chain->labels.format);
    } else if (chain->problem) {
        warn_of(content, "the %s header %s", chain->labels.format, chain->problem);
    }
}

static bool is_binary_control(char c)
{
    return (uint8_t)c < ' ' && !is_one_of(c, "\t\n\r\f");
}

/* Binary data carries a CCSID too. Where grep can already read the ASCII in it, it gets no text. */
static void add_payload_text(struct content *content, const struct chain *chain)
{
    const struct labels *labels = &chain->labels;
    const bool is_string = strcmp(labels->format, "MQSTR") == 0;

    if (!is_string && !ccsid_is_ebcdic(labels->ccsid) && !ccsid_is_utf16(labels->ccsid) &&
        span_any(chain->payload, is_binary_control))
        return;
    const enum conversion result = codepage_convert(&content->text, chain->payload, labels->ccsid,
                                                    encoding_order(labels->encoding));

    if (result == CONVERSION_UNKNOWN && (is_string || ccsid_is_ebcdic(labels->ccsid)))
        warn_of(content, "iconv on this system cannot convert CCSID %ld", (long)labels->ccsid);
    else if (result != CONVERSION_UNKNOWN && result != CONVERSION_NEEDLESS &&
             ccsid_is_approximate(labels->ccsid))
        warn_of(content,
                "iconv on this system lacks IBM's table for CCSID %ld, so some characters of the "
                "text may be wrong",
                (long)labels->ccsid);
    else if (result == CONVERSION_FLAWED && is_string)
        warn_of(content, "some bytes are not text in CCSID %ld", (long)labels->ccsid);
}

static void add_text(struct content *content, const struct chain *chain)
{
    const char *problem = pcf_text_add(&content->text, chain);

    if (problem)
        warn_of(content, "%s", problem);
    if (pcf_is_format(chain->labels.format))
        return;
    const size_t before = content->text.len;

    buf_separate(&content->text, " ");
    add_payload_text(content, chain);
    if (before && content->text.len == before + 1)
        content->text.len = before;
}

bool content_needs_body(const struct labels *labels)
{
    return labels->ccsid != CCSID_UTF8 || format_is_header(labels->format) ||
           pcf_is_format(labels->format);
}

void content_start(struct content *content, struct buf *attrs)
{
    buf_clear(&content->text);
    buf_clear(&content->warning);
    content->is_cut = false;
    content->attrs = attrs;
    content->attrs_start = attrs->len;
    content->keys.count = 0;
    content->properties.visit = visit_property;
    content->properties.context = content;
}

void content_describe(struct content *content, struct buf *attrs, const struct labels *labels,
                      struct span properties, struct span body, bool with_text)
{
    struct chain chain;

    attrs_add_bytes(attrs, ATTR_PROPS, properties);
    content_start(content, attrs);
    if (properties.len && !properties_read_stored(&content->properties, properties))
        warn_of(content,
                "not all of the stored properties are understood, but props holds them all");
    if (!content_needs_body(labels))
        return;
    chain_walk(&chain, body, *labels);
    add_chain(content, &chain);
    if (with_text)
        add_text(content, &chain);
}

bool content_owns_key(struct span key)
{
    const struct span family = span_first(key, span_index(key, '.'));

    if (family.len == key.len)
        return span_equal(key, attr_keys[ATTR_PROPS]) || span_equal(key, attr_keys[ATTR_HEADERS]);
    for (size_t kind = 0; kind <= HEADER_OTHER; kind++)
        if (span_is_nocase(family, header_types[kind].name))
            return true;
    return span_is(family, "prop");
}

bool content_may_have_key(struct span key)
{
    if (!content_owns_key(key) || span_any(span_first(key, span_index(key, '.')), is_upper))
        return false;
    const struct span family = span_take_until(&key, '.'), name = span_take_until(&key, '.');

    if (span_is(family, "prop"))
        return key.len > 0;
    if (!span_all(key, is_digit))
        return false;
    for (size_t i = 0; i < COUNT_OF(header_fields); i++)
        if (span_is_nocase(family, header_types[header_fields[i].kind].name) &&
            span_is(name, header_fields[i].name))
            return true;
    return span_is(name, "format") || span_is(name, "encoding") || span_is(name, "ccsid");
}

void content_free(struct content *content)
{
    buf_free(&content->text);
    buf_free(&content->warning);
    buf_free(&content->key);
    buf_free(&content->value);
    free(content->keys.items);
    property_reader_free(&content->properties);
}
