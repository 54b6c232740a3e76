#include "input/fields.h"

#include "base/compiler.h"

static const struct {
    struct span name;
    enum label label;
} labels[] = {
    {SPAN_INIT("Version"), LABEL_IGNORED},
    {SPAN_INIT("HLG Header"), LABEL_HLG},
    {SPAN_INIT("Creation Time"), LABEL_TIME},
    {SPAN_INIT("LogRecdType"), LABEL_TYPE},
    {SPAN_INIT("Eyecatcher"), LABEL_IGNORED},
    {SPAN_INIT("LogRecdLen"), LABEL_IGNORED},
    {SPAN_INIT("LogRecdOwnr"), LABEL_IGNORED},
    {SPAN_INIT("XTranid"), LABEL_XTRANID},
    {SPAN_INIT("QueueName"), LABEL_QUEUE},
    {SPAN_INIT("Qid"), LABEL_QID},
    {SPAN_INIT("ThisLSN"), LABEL_IGNORED},
    {SPAN_INIT("PrevLSN"), LABEL_PREV},
    {SPAN_INIT("MapIndex"), LABEL_SLOT},
    {SPAN_INIT("SpcIndex"), LABEL_SLOT},
    {SPAN_INIT("QPriority"), LABEL_IGNORED},
    {SPAN_INIT("PrevLink.Locn"), LABEL_IGNORED},
    {SPAN_INIT("PrevLink.Length"), LABEL_IGNORED},
    {SPAN_INIT("PrevDataLink"), LABEL_IGNORED},
    {SPAN_INIT("Data.Locn"), LABEL_IGNORED},
    {SPAN_INIT("Data.Length"), LABEL_DATA_LENGTH},
    {SPAN_INIT("Data"), LABEL_IGNORED},
    {SPAN_INIT("SoftLogLimit"), LABEL_IGNORED},
    {SPAN_INIT("XID"), LABEL_XID},
    {SPAN_INIT("gtrid"), LABEL_GTRID},
    {SPAN_INIT("bqual"), LABEL_BQUAL},
    {SPAN_INIT("TranCount"), LABEL_TRAN_COUNT},
    {SPAN_INIT("FirstLSN"), LABEL_FIRST_LSN},
    {SPAN_INIT("LastLSN"), LABEL_LAST_LSN},
    {SPAN_INIT("ChkPtLSN"), LABEL_KEPT},
    {SPAN_INIT("OldestLSN"), LABEL_KEPT},
    {SPAN_INIT("MediaLSN"), LABEL_KEPT},
};

static enum label label_named(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (span_equal(name, labels[i].name))
            return labels[i].label;
    return LABEL_UNKNOWN;
}

static struct span without_dots(struct span text)
{
    while (text.len && (is_blank(text.ptr[text.len - 1]) || text.ptr[text.len - 1] == '.'))
        text.len--;
    return text;
}

/* A second field starts at the word before a colon, if dots lead up to that or the word is known.
 */
static size_t second_field_at(struct span value)
{
    for (size_t colon = 0; colon < value.len; colon++) {
        if (value.ptr[colon] != ':')
            continue;
        const size_t end = without_dots(span_first(value, colon)).len;
        size_t start = end;

        while (start > 0 && end - start < 64 && !is_blank(value.ptr[start - 1]))
            start--;
        if (end > start && is_upper(to_upper(value.ptr[start])) &&
            (end + 1 < colon || (end < colon && start > 0) ||
             label_named(span_part(value, start, end - start)) != LABEL_UNKNOWN))
            return start;
    }
    return value.len;
}

/* A label ends at a colon, or for gtrid and bqual at the bracket that opens the value. */
struct field field_take(struct span *line)
{
    struct field field = {LABEL_UNKNOWN, NO_SPAN, *line};
    size_t end = 0;

    while (end < line->len && line->ptr[end] != ':' && line->ptr[end] != '[')
        end++;
    if (end < line->len && (field.name = without_dots(span_first(*line, end))).len) {
        *line = span_skip_blanks(span_from(*line, end + (line->ptr[end] == ':')));
        field.label = label_named(field.name);
        field.value = span_first(*line, second_field_at(*line));
    }
    *line = span_from(*line, field.value.len);
    return field;
}

bool line_is_decoration(struct span line)
{
    return span_all(line, is_asterisk);
}
