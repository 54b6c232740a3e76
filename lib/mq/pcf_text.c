#include "mq/pcf_text.h"

#include "base/hex.h"
#include "base/unicode.h"
#include "mq/constants.h"

/* The integer parameters whose values have names. */
static const struct {
    int32_t id;
    enum family family;
} named_values[] = {
    {1, FAMILY_APPL_TYPE},       /* MQIA_APPL_TYPE */
    {5, FAMILY_PERSISTENCE},     /* MQIA_DEF_PERSISTENCE */
    {1010, FAMILY_APPL_TYPE},    /* MQIACF_EVENT_APPL_TYPE */
    {1012, FAMILY_PARAMETER},    /* MQIACF_PARAMETER_ID */
    {1021, FAMILY_COMMAND},      /* MQIACF_COMMAND */
    {1072, FAMILY_REASON},       /* MQIACF_CONV_REASON_CODE */
    {1240, FAMILY_OPERATION},    /* MQIACF_OPERATION_TYPE */
    {1242, FAMILY_COMP_CODE},    /* MQIACF_COMP_CODE */
    {1245, FAMILY_REASON},       /* MQIACF_FEEDBACK */
    {1249, FAMILY_MSG_TYPE},     /* MQIACF_MSG_TYPE */
    {1252, FAMILY_PERSISTENCE},  /* MQIACF_PERSISTENCE */
    {1254, FAMILY_REASON},       /* MQIACF_REASON_CODE */
    {1356, FAMILY_CALL},         /* MQIACF_OPERATION_ID */
    {1511, FAMILY_CHANNEL_TYPE}, /* MQIACH_CHANNEL_TYPE */
};

static void add_integer(struct buf *text, const struct pcf_parameter *parameter, size_t index)
{
    const int64_t value = pcf_integer(parameter, index);

    /* Lists keep their numbers: a name for every four bytes would be ten times their size. */
    for (size_t i = 0; !parameter->is_list && i < COUNT_OF(named_values); i++) {
        if (named_values[i].id == parameter->id && value == (int32_t)value) {
            constant_add(text, named_values[i].family, (int32_t)value);
            return;
        }
    }
    buf_add_i64(text, value);
}

static bool needs_quotes(char c)
{
    return (uint8_t)c <= ' ' || is_one_of(c, "',={}");
}

/* Quoted as in MQSC, where it could otherwise be taken for more than one value. */
static void add_string(struct buf *text, struct span string)
{
    const bool quoted = string.len == 0 || span_any(string, needs_quotes);

    buf_add_repeated(text, '\'', quoted);
    while (string.len) {
        uint32_t code;
        const size_t len = utf8_read(string, &code);

        if (len == 0)
            code = UNICODE_REPLACEMENT;
        if (code == '\'')
            buf_add_char(text, '\'');
        utf8_add(text, code == '\n' || code == '\r' ? ' ' : code);
        string = span_from(string, len ? len : 1);
    }
    buf_add_repeated(text, '\'', quoted);
}

bool pcf_values_add(struct buf *text, const struct pcf_parameter *parameter)
{
    struct buf string = {0};
    bool is_converted = true;

    if (parameter->kind == PCF_UNKNOWN)
        buf_printf(text, "type%ld:", (long)parameter->type);
    if (parameter->is_filter) {
        constant_add(text, FAMILY_OPERATOR, parameter->filter_operator);
        buf_add_char(text, ':');
    }
    for (size_t i = 0; i < parameter->count; i++) {
        buf_add_repeated(text, ',', i > 0);
        if (parameter->kind == PCF_INTEGER) {
            add_integer(text, parameter, i);
        } else if (parameter->kind == PCF_STRING) {
            is_converted &= pcf_string_add(buf_clear(&string), parameter, i);
            add_string(text, buf_span(&string));
        } else {
            hex_add(text, pcf_value(parameter, i), HEX_LOWER);
        }
    }
    buf_free(&string);
    return is_converted;
}

static bool add_parameter(struct buf *text, const struct pcf_parameter *parameter)
{
    if (parameter->kind == PCF_GROUP_END) {
        buf_add_string(text, " }");
        return true;
    }
    buf_add_char(text, ' ');
    constant_add(text, FAMILY_PARAMETER, parameter->id);
    buf_add_string(text, parameter->kind == PCF_GROUP ? "={" : "=");
    return parameter->kind == PCF_GROUP || pcf_values_add(text, parameter);
}

static void add_named(struct buf *text, const char *name, enum family family, int32_t value)
{
    buf_separate(text, " ");
    buf_printf(text, "%s=", name);
    constant_add(text, family, value);
}

static void add_header(struct buf *text, const struct pcf_header *header)
{
    enum { CONTROL_LAST = 1 };

    add_named(text, "Type", FAMILY_STRUCTURE_TYPE, header->type);
    add_named(text, "Command", FAMILY_COMMAND, header->command);
    if (header->seq_number != 1 || header->control != CONTROL_LAST)
        buf_printf(text, " MsgSeqNumber=%ld Control=%ld", (long)header->seq_number,
                   (long)header->control);
    add_named(text, "CompCode", FAMILY_COMP_CODE, header->comp_code);
    add_named(text, "Reason", FAMILY_REASON, header->reason);
}

const char *pcf_text_add(struct buf *text, const struct chain *chain)
{
    bool is_converted = true;
    struct pcf_walker walker;
    const char *broken = NULL;

    for (size_t cursor = 0; pcf_open_next(&walker, chain, &cursor);) {
        if (walker.order != ORDER_UNKNOWN)
            add_header(text, &walker.header);
        for (struct pcf_parameter parameter; pcf_next(&walker, &parameter);)
            is_converted &= add_parameter(text, &parameter);
        if (!walker.problem && walker.rest.len)
            buf_printf(text, " TrailingBytes=%zu", walker.rest.len);
        if (!broken)
            broken = walker.problem;
    }
    return broken || is_converted ? broken : "a PCF string cannot be converted from its CCSID";
}
