#include "where/key_list.h"

#include "base/unicode.h"
#include "mq/business_key.h"

enum { NAMED_LIMIT = 10000, SPREADSHEET_DIGITS = 15 };

/* 1.23E+17, or 1,23E+17. */
static bool is_scientific(struct span entry)
{
    const size_t plus = span_index(entry, '+');

    if (plus == NOT_FOUND || plus < 2 || plus + 1 == entry.len ||
        to_upper(entry.ptr[plus - 1]) != 'E' || !span_all(span_from(entry, plus + 1), is_digit))
        return false;
    return is_digit(entry.ptr[0]) &&
           (plus == 2 ||
            (is_one_of(entry.ptr[1], ".,") && span_all(span_part(entry, 2, plus - 3), is_digit)));
}

static const char *flaw_of(struct span entry)
{
    if (is_scientific(entry))
        return "has been turned into a number by a spreadsheet, and has lost digits: export the "
               "list again with that column as text";
    if (!utf8_is_valid(entry))
        return "is not UTF-8: save the list as CSV UTF-8";
    if (span_index(entry, '\n') != NOT_FOUND)
        return "runs over several lines: give each key a row of its own";
    return entry.len > KEY_SIZE_LIMIT ? "is longer than the limit of 1024 bytes" : NULL;
}

static bool is_long_number(struct span entry)
{
    return entry.len > SPREADSHEET_DIGITS && span_all(entry, is_digit);
}

static bool is_zero(char c)
{
    return c == '0';
}

static void count_long_number(struct key_list *keys, struct span entry)
{
    if (is_long_number(entry))
        ++*(span_all(span_from(entry, SPREADSHEET_DIGITS), is_zero) ? &keys->round_numbers
                                                                    : &keys->exact_numbers);
}

/* Then an entry that matched one message may stand for others as well. */
static bool may_be_rounded(const struct key_list *keys)
{
    return keys->round_numbers && !keys->exact_numbers;
}

/* Good until the next call. */
static struct span text_of(struct key_list *keys, const struct key_entry *entry)
{
    spool_read(&keys->texts, entry->offset, buf_room(buf_clear(&keys->text), entry->len),
               entry->len);
    return span_at(keys->text.ptr, entry->len);
}

static struct key_entry *find_entry(struct key_list *keys, struct span key)
{
    for (struct hash_node *node = hash_first(&keys->index, hash_bytes(key)); node;
         node = hash_next(node))
        if (span_equal(text_of(keys, OWNER(node, struct key_entry, node)), key))
            return OWNER(node, struct key_entry, node);
    return NULL;
}

bool key_list_read(struct key_list *keys, struct list_file *list)
{
    keys->texts.memory_limit = 16 * MIB;
    keys->has_column = list->column.len > 0;
    for (struct span entry; list_next(list, &entry);) {
        const char *flaw = flaw_of(entry);

        if (flaw) {
            failure(&list->source.place, "\"%.*s\" %s", SPAN_ARG(span_first(entry, 80)), flaw);
            return false;
        }
        count_long_number(keys, entry);
        *ARRAY_PUSH(keys->entries) = (struct key_entry){
            .node.hash = hash_bytes(entry), .offset = keys->texts.end, .len = (uint16_t)entry.len};
        spool_add(&keys->texts, entry);
    }
    /* The index points into the array, so it is made once that has stopped growing. */
    for (size_t i = 0; i < keys->entries.count; i++) {
        struct key_entry *entry = &keys->entries.items[i];

        if (hash_first(&keys->index, entry->node.hash) &&
            find_entry(keys, buf_set(&keys->scratch, text_of(keys, entry))))
            continue; /* a repeat */
        hash_insert(&keys->index, &entry->node, entry->node.hash);
        entry->is_unmatched = true;
        keys->count++;
    }
    return true;
}

/* What a spreadsheet makes of a key that it takes for a number. Empty for any other key. */
static struct span as_number(struct key_list *keys, struct span key)
{
    struct buf *out = &keys->scratch;

    span_take(&key, SPAN("+"));
    const size_t point = smaller(key.len, smaller(span_index(key, '.'), span_index(key, ',')));

    if (point == 0 || !span_all(span_first(key, point), is_digit) ||
        !span_all(span_from(key, point + 1), is_digit))
        return NO_SPAN;
    while (key.len > point && (key.ptr[key.len - 1] == '0' || key.len == point + 1))
        key.len--;
    while (key.len > 1 && key.ptr[0] == '0' && is_digit(key.ptr[1]))
        key = span_from(key, 1);
    buf_set(out, key);
    if (is_long_number(key) && may_be_rounded(keys))
        memset(out->ptr + SPREADSHEET_DIGITS, '0', key.len - SPREADSHEET_DIGITS);
    return buf_span(out);
}

static void note_confusion(struct key_list *keys, struct span unlisted)
{
    const struct span number = as_number(keys, unlisted);

    if (number.len && !span_equal(number, unlisted) && find_entry(keys, number)) {
        map_obtain(&keys->confused, number, 0);
        map_obtain(&keys->confused, unlisted, 0);
    }
}

bool key_list_confuses(struct key_list *keys, struct span key)
{
    return map_find(&keys->confused, key) != NULL;
}

bool key_list_has(struct key_list *keys, struct span key)
{
    if (key.len == 0)
        return false;
    struct key_entry *entry = find_entry(keys, key);

    if (!entry) {
        note_confusion(keys, key);
    } else if (entry->is_unmatched) {
        entry->is_unmatched = false;
        keys->matched++;
    }
    return entry != NULL;
}

/* Some systems write an accented letter as the plain one and then a combining mark. */
static bool starts_with_accent(struct span text)
{
    uint32_t code;

    return text.len && span_byte(text, 0) >= 0x80 && utf8_read(text, &code) && code >= 0x300 &&
           code < 0x370;
}

/* A key's ASCII letters and digits in upper case, without leading zeros and decimals of zero. */
static struct span outline(struct buf *out, struct span key)
{
    if (span_ends(key, SPAN(".00")) || span_ends(key, SPAN(",00")))
        key.len -= 3;
    else if (span_ends(key, SPAN(".0")) || span_ends(key, SPAN(",0")))
        key.len -= 2;
    buf_clear(out);
    for (size_t i = 0; i < key.len; i++)
        if (is_alnum(key.ptr[i]) && (out->len || key.ptr[i] != '0') &&
            !starts_with_accent(span_from(key, i + 1)))
            buf_add_char(out, to_upper(key.ptr[i]));
    return buf_span(out);
}

void key_list_finish(struct key_list *keys)
{
    const struct place place = {.file = keys->name};
    const size_t unmatched = keys->count - keys->matched;
    size_t named = 0;

    hash_free(&keys->index);
    for (size_t i = 0; i < keys->entries.count; i++) {
        struct key_entry *entry = &keys->entries.items[i];

        if (!entry->is_unmatched)
            continue;
        const struct span text = spool_view(&keys->texts, entry->offset, entry->len);
        const bool may_be_heading = i == 0 && !keys->has_column && !span_any(text, is_digit);

        if (named++ < NAMED_LIMIT && !may_be_heading)
            inform(&place, "not found: %.*s", SPAN_ARG(text));
        if (may_be_heading)
            inform(&place, "not found: %.*s; if that is a heading, give the list as FILE:HEADING",
                   SPAN_ARG(text));
        const uint64_t hash = hash_bytes(outline(&keys->scratch, text));

        if (!hash_first(&keys->index, hash))
            hash_insert(&keys->index, &entry->node, hash);
    }
    if (unmatched)
        inform(&place, "%zu of %zu key%s matched no message%s", unmatched, keys->count,
               plural(keys->count), unmatched > NAMED_LIMIT ? "; the first 10000 are named" : "");
    spool_free(&keys->texts);
}

bool key_list_has_lookalike(struct key_list *keys, struct span key)
{
    if (keys->matched == keys->count)
        return false;
    const struct span text = outline(&keys->scratch, key);

    if (hash_first(&keys->index, hash_bytes(text)))
        return true;
    if (text.len <= SPREADSHEET_DIGITS || !span_all(text, is_digit))
        return false;
    memset(keys->scratch.ptr + SPREADSHEET_DIGITS, '0', text.len - SPREADSHEET_DIGITS);
    return hash_first(&keys->index, hash_bytes(text)) != NULL;
}

void key_list_free(struct key_list *keys)
{
    spool_free(&keys->texts);
    hash_free(&keys->index);
    free(keys->entries.items);
    buf_free(&keys->text);
    map_free(&keys->confused);
    buf_free(&keys->scratch);
}
