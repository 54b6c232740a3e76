#include "recovery/keywords.h"

#include "base/hex.h"

bool take_pair(struct span *text, struct pair *pair)
{
    for (size_t open; (open = span_index(*text, '(')) != NOT_FOUND;) {
        struct span key = span_first(*text, open);
        size_t start = open, end = 0;

        while (start > 0 && is_alnum(key.ptr[start - 1]))
            start--;
        key = span_from(key, start);
        *text = span_from(*text, open + 1);
        if (key.len == 0)
            continue;
        while (end < text->len && !is_one_of(text->ptr[end], "()"))
            end++;
        *pair = (struct pair){key, span_trim(span_first(*text, end)),
                              end < text->len && text->ptr[end] == ')'};
        if (pair->closed)
            *text = span_from(*text, end + 1);
        return true;
    }
    return false;
}

struct span value_of_key(struct span text, const char *key)
{
    for (struct pair pair; take_pair(&text, &pair);)
        if (pair.closed && span_is_nocase(pair.key, key))
            return pair.value;
    return NO_SPAN;
}

void add_words(struct buf *out, struct span text)
{
    for (struct span word; (word = span_take_word(&text)).len;) {
        buf_separate(out, " ");
        buf_add(out, word);
    }
}

static bool is_name_character(char c)
{
    return is_alnum(c) || is_one_of(c, "._/%$#@");
}

struct span text_after(struct span text, const char *keyword)
{
    for (size_t from = 0, at;
         (at = span_find_nocase(span_from(text, from), keyword)) != NOT_FOUND;) {
        const size_t start = from + at;
        struct span rest = span_from(text, start + strlen(keyword));

        from = start + 1;
        if ((start > 0 && is_name_character(text.ptr[start - 1])) ||
            (rest.len && is_name_character(rest.ptr[0])))
            continue;
        rest = span_skip_blanks(rest);
        span_take(&rest, SPAN("="));
        return span_skip_blanks(rest);
    }
    return NO_SPAN;
}

struct span take_name(struct span *text)
{
    size_t len = 0;

    while (text->len && !is_name_character(text->ptr[0]))
        *text = span_from(*text, 1);
    while (len < text->len && is_name_character(text->ptr[len]))
        len++;
    struct span name = span_first(*text, len);

    *text = span_from(*text, len);
    if (span_ends(name, SPAN(".")))
        name.len--;
    return name;
}

struct span name_after(struct span text, const char *keyword)
{
    struct span rest = text_after(text, keyword);

    if (rest.len == 0 || !(is_name_character(rest.ptr[0]) || is_one_of(rest.ptr[0], "'\"")))
        return NO_SPAN;
    return take_name(&rest);
}

bool address_parse(struct span digits, uint64_t *address)
{
    return (digits.len == 12 || digits.len == 16) && hex_to_u64(digits, address);
}

moment date_parse(struct span word)
{
    const size_t year_digits = word.len == 5 ? 2 : 4;
    uint64_t year, day;

    if (word.len == 10 && !is_digit(word.ptr[4]) && !is_digit(word.ptr[7]))
        return moment_take_date(&word);
    if ((word.len != 5 && word.len != 7 && (word.len != 8 || word.ptr[4] != '.')) ||
        !span_to_u64(span_first(word, year_digits), &year) ||
        !span_to_u64(span_from(word, word.len - 3), &day) || day == 0)
        return NO_MOMENT;
    const int full_year = (int)year + (year_digits == 2 ? 2000 : 0);
    const moment first = moment_of_date((struct date){full_year, 1, 1}),
                 since = (int64_t)(day - 1) * DAY;

    return first != NO_MOMENT && first + since <= moment_of_date((struct date){full_year, 12, 31})
               ? first + since
               : NO_MOMENT;
}
