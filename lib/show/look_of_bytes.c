#include "show/look_of_bytes.h"

#include "base/unicode.h"
#include "mq/codepage.h"

static char as_latin1(char c, bool is_ebcdic)
{
    return (char)(is_ebcdic ? ebcdic_to_latin1(c) : c);
}

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

/* Adds the id if it is all printable, but for padding, and has a letter or digit. Else false. */
static bool add_if_text(struct buf *out, struct span id, bool is_ebcdic)
{
    char text[ID_SIZE];
    size_t len = smaller(id.len, ID_SIZE);

    for (size_t i = 0; i < len; i++)
        text[i] = as_latin1(id.ptr[i], is_ebcdic);
    while (len && (text[len - 1] == ' ' || text[len - 1] == '\0'))
        len--;
    if (len < 2 || !span_all(span_at(text, len), is_printable) ||
        !span_any(span_at(text, len), is_alnum))
        return false;
    buf_printf(out, " \"%.*s\"%s", (int)len, text, is_ebcdic ? " in EBCDIC" : "");
    return true;
}

void id_text_add(struct buf *out, struct span id)
{
    if (!add_if_text(out, id, false))
        add_if_text(out, id, true);
}

/* Whether four fifths of the bytes are printable, and a third of all but blanks are letters or
 * digits. */
static bool reads_well(struct span bytes, bool is_ebcdic)
{
    size_t odd = 0, marks = 0, letters = 0;

    for (size_t i = 0; i < bytes.len; i++) {
        const char c = as_latin1(bytes.ptr[i], is_ebcdic);

        odd += !is_printable(c) && !is_one_of(c, "\t\r\n");
        marks += c != ' ' && c != '\0';
        letters += is_alnum(c);
    }
    return letters >= 4 && odd * 5 <= bytes.len && letters * 3 >= marks;
}

static bool is_beyond_ascii(char c)
{
    return (uint8_t)c >= 0x80;
}

/* Every other byte is zero, as in UTF-16 of a Western language. */
static bool looks_wide(struct span bytes)
{
    size_t zeros[2] = {0, 0};

    for (size_t i = 0; i < bytes.len; i++)
        zeros[i % 2] += bytes.ptr[i] == '\0';
    return bytes.len >= 8 && (zeros[0] == 0 || zeros[1] == 0) &&
           (zeros[0] + zeros[1]) * 5 >= bytes.len * 2;
}

/* The usual defaults of queue managers on Unix and Windows. */
static bool is_western_single_byte(int32_t ccsid)
{
    static const int32_t pages[] = {437, CCSID_LATIN1, 850, 858, 923, 1252, 5348};

    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (ccsid == pages[i])
            return true;
    return false;
}

const char *likelier_code_page(struct span payload, const struct labels *labels)
{
    const bool is_ebcdic = ccsid_is_ebcdic(labels->ccsid), is_wide = ccsid_is_utf16(labels->ccsid);
    const bool is_utf8 = utf8_is_valid(payload), is_ascii = !span_any(payload, is_beyond_ascii);

    if (strcmp(labels->format, "MQSTR") != 0)
        return NULL;
    if (looks_wide(payload))
        return is_wide ? NULL : "UTF-16";
    if (is_ebcdic || is_wide) {
        if (is_utf8 && reads_well(payload, false) &&
            (is_wide ? is_ascii : !reads_well(payload, true)))
            return is_ascii ? "ASCII" : "UTF-8";
        return NULL;
    }
    if (is_utf8)
        return is_western_single_byte(labels->ccsid) && !is_ascii ? "UTF-8" : NULL;
    if (reads_well(payload, false))
        return labels->ccsid == CCSID_UTF8 ? "ISO 8859-1 or Windows-1252" : NULL;
    return reads_well(payload, true) ? "EBCDIC" : NULL;
}
