#include "input/retyped.h"

#include "base/unicode.h"

/* A range of characters, the same one in Windows-1252 if there is one, and what was printed. */
static const struct {
    uint16_t first, last;
    uint8_t windows;
    const char *plain;
} characters[] = {
    {0xA0, 0xA0, 0xA0, " "},     {0x2000, 0x200A, 0, " "},      {0x202F, 0x202F, 0, " "},
    {0x3000, 0x3000, 0, " "},    {0x200B, 0x200F, 0, ""},       {0x2060, 0x2060, 0, ""},
    {0x2018, 0x2018, 0x91, "'"}, {0x2019, 0x201B, 0x92, "'"},   {0x2032, 0x2032, 0, "'"},
    {0xB4, 0xB4, 0xB4, "'"},     {0x201C, 0x201C, 0x93, "\""},  {0x201D, 0x201F, 0x94, "\""},
    {0x2010, 0x2013, 0x96, "-"}, {0x2014, 0x2015, 0x97, "-"},   {0x2212, 0x2212, 0, "-"},
    {0xFF1A, 0xFF1A, 0, ":"},    {0x2026, 0x2026, 0x85, "..."},
};

static const char *const entities[][2] = {
    {"&nbsp;", " "}, {"&#160;", " "}, {"&#39;", "'"},
    {"&#039;", "'"}, {"&#x27;", "'"}, {"&apos;", "'"},
};

/* Takes the next character, and gives what it stands for. */
static struct span take_character(struct span *line)
{
    uint32_t code;
    const size_t len = utf8_read(*line, &code);
    const struct span taken = span_first(*line, len ? len : 1);

    for (size_t i = 0; line->ptr[0] == '&' && i < COUNT_OF(entities); i++)
        if (span_take(line, span_of(entities[i][0])))
            return span_of(entities[i][1]);
    *line = span_from(*line, taken.len);
    for (size_t i = 0; len != 1 && i < COUNT_OF(characters); i++)
        if (len ? code >= characters[i].first && code <= characters[i].last
                : span_byte(taken, 0) == characters[i].windows)
            return span_of(characters[i].plain);
    return taken;
}

static bool may_be_retyped(char c)
{
    return (uint8_t)c >= 0x80 || c == '&';
}

struct span line_as_printed(struct buf *copy, struct span line)
{
    if (span_any(line, may_be_retyped)) {
        for (buf_clear(copy); line.len;)
            buf_add(copy, take_character(&line));
        line = buf_span(copy);
    }
    do
        line = span_trim(line);
    while (span_take(&line, SPAN(">")));
    return line;
}

struct span heading_words(struct span line)
{
    while (line.len && is_one_of(line.ptr[0], "* \t\\"))
        line = span_from(line, 1);
    while (line.len && is_one_of(line.ptr[line.len - 1], "* \t\\"))
        line.len--;
    return line;
}
