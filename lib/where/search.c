#include "where/search.h"

#include "mq/codepage.h"
#include "mq/unpacked_row.h"
#include "stream/escape.h"

void search_add(struct search *search, struct span text)
{
    static const struct {
        int32_t ccsid;
        enum byte_order order;
        size_t shortest; /* fewer bytes would turn up by chance in other text */
    } pages[] = {
        {CCSID_LATIN1, ORDER_UNKNOWN, 4}, {CCSID_EBCDIC_US, ORDER_UNKNOWN, 4},
        {CCSID_EBCDIC, ORDER_UNKNOWN, 4}, {CCSID_UTF16, ORDER_BIG, 6},
        {CCSID_UTF16, ORDER_LITTLE, 6},
    };

    needles_add(&search->texts, text);
    needles_add(&search->forms, text);
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (codepage_encode(buf_clear(&search->bytes), text, pages[i].ccsid, pages[i].order) &&
            search->bytes.len >= pages[i].shortest)
            needles_add(&search->forms, buf_span(&search->bytes));
}

static bool holds_any(struct search *search, struct span escaped, struct needles *needles)
{
    return escaped.len && needles_occur_in(needles, unescape_into(&search->bytes, escaped));
}

bool search_matches(struct search *search, const struct row *row)
{
    struct span attrs = row->col[COL_ATTRS];

    if (!search_is_asked(search))
        return false;
    const char *cause = missing_body_cause(row);

    if (cause && !row_has(row, ATTR_NODATA)) /* the ledger tells of a dump without data */
        warning(&row->place, "the input has no bodies to search: %s", cause);
    if (holds_any(search, row->col[COL_TEXT], &search->texts) ||
        holds_any(search, row->col[COL_BODY], &search->forms))
        return true;
    if (!row_has(row, ATTR_PROPS) && !row_has(row, ATTR_HEADERS))
        return false;
    for (struct span key, value; attrs_next(&attrs, &key, &value);)
        if (span_starts(key, SPAN("prop.")) && holds_any(search, value, &search->texts))
            return true;
    return false;
}

void search_free(struct search *search)
{
    needles_free(&search->texts);
    needles_free(&search->forms);
    buf_free(&search->bytes);
}
