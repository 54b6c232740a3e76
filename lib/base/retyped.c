#include "base/retyped.h"

#include "base/unicode.h"

/* A range of characters, and what was printed. */
static const struct {
    uint16_t first, last;
    const char *plain;
} characters[] = {
    {0xA0, 0xA0, " "},     {0x2000, 0x200A, " "},   {0x202F, 0x202F, " "}, {0x3000, 0x3000, " "},
    {0x200B, 0x200F, ""},  {0x2060, 0x2060, ""},    {0x2018, 0x201B, "'"}, {0x2032, 0x2032, "'"},
    {0xB4, 0xB4, "'"},     {0x201C, 0x201F, "\""},  {0x2010, 0x2015, "-"}, {0x2212, 0x2212, "-"},
    {0xFF1A, 0xFF1A, ":"}, {0x2026, 0x2026, "..."},
};

static const char *const entities[][2] = {
    {"&nbsp;", " "}, {"&#160;", " "}, {"&#39;", "'"},
    {"&#039;", "'"}, {"&#x27;", "'"}, {"&apos;", "'"},
};

/* Takes the next character, and gives what it stands for. A byte that is not UTF-8 stays. */
static struct span take_character(struct span *line)
{
    uint32_t code;
    const size_t len = utf8_read(*line, &code);
    const struct span taken = span_first(*line, len ? len : 1);

    for (size_t i = 0; line->ptr[0] == '&' && i < COUNT_OF(entities); i++)
        if (span_take(line, span_of(entities[i][0])))
            return span_of(entities[i][1]);
    *line = span_from(*line, taken.len);
    for (size_t i = 0; len > 1 && i < COUNT_OF(characters); i++)
        if (code >= characters[i].first && code <= characters[i].last)
            return span_of(characters[i].plain);
    return taken;
}

/* A dump's lines come through here, so they are tested eight bytes at a time. */
static bool is_ascii(struct span line)
{
    uint64_t bits = 0, word;
    size_t at = 0;

    for (; at + sizeof word <= line.len; at += sizeof word) {
        memcpy(&word, line.ptr + at, sizeof word);
        bits |= word;
    }
    for (; at < line.len; at++)
        bits |= span_byte(line, at);
    return (bits & 0x8080808080808080U) == 0;
}

struct span retyped_undo(struct buf *copy, struct span line)
{
    if (is_ascii(line) && span_index(line, '&') == NOT_FOUND)
        return line;
    for (buf_clear(copy); line.len;)
        buf_add(copy, take_character(&line));
    return buf_span(copy);
}
