#include "where/search.h"

#include "mq/codepage.h"
#include "stream/escape.h"

static void add_form(struct search *search, struct span form)
{
    for (size_t i = 0; i < search->forms.count; i++)
        if (span_equal(buf_span(&search->forms.items[i]), form))
            return;
    buf_set(ARRAY_PUSH(search->forms), form);
}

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

    buf_set(ARRAY_PUSH(search->texts), text);
    add_form(search, text);
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (codepage_encode(buf_clear(&search->bytes), text, pages[i].ccsid, pages[i].order) &&
            search->bytes.len >= pages[i].shortest)
            add_form(search, buf_span(&search->bytes));
}

static bool holds_any(struct search *search, struct span escaped, const struct buf *needles,
                      size_t count)
{
    if (escaped.len == 0)
        return false;
    const struct span bytes = unescape_into(&search->bytes, escaped);

    for (size_t i = 0; i < count; i++)
        if (span_find(bytes, buf_span(&needles[i])) != NOT_FOUND)
            return true;
    return false;
}

bool search_matches(struct search *search, const struct row *row)
{
    const struct buf *texts = search->texts.items;
    struct span attrs = row->col[COL_ATTRS];

    if (search->texts.count == 0)
        return false;
    if (row->col[COL_BODY].len == 0 && span_u64_or(row->col[COL_LENGTH], 0) > 0 &&
        !row_has(row, ATTR_ERROR))
        warning(&row->place,
                "the stream has no bodies to search: make it again without mqlog-decode -n");
    if (holds_any(search, row->col[COL_TEXT], texts, search->texts.count) ||
        holds_any(search, row->col[COL_BODY], search->forms.items, search->forms.count))
        return true;
    if (!row_has(row, ATTR_PROPS) && !row_has(row, ATTR_HEADERS))
        return false;
    for (struct span key, value; attrs_next(&attrs, &key, &value);)
        if (span_starts(key, SPAN("prop.")) && holds_any(search, value, texts, search->texts.count))
            return true;
    return false;
}

void search_free(struct search *search)
{
    for (size_t i = 0; i < search->texts.count; i++)
        buf_free(&search->texts.items[i]);
    for (size_t i = 0; i < search->forms.count; i++)
        buf_free(&search->forms.items[i]);
    free(search->texts.items);
    free(search->forms.items);
    buf_free(&search->bytes);
}
