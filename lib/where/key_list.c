#include "where/key_list.h"

#include "base/unicode.h"
#include "mq/business_key.h"

enum { NAMED_LIMIT = 10000, SPREADSHEET_DIGITS = 15 };

/* A slot has the top of the entry's hash, then where its text is, then this bit. */
enum { MATCHED = 1, HASH_SHIFT = 36 };

static uint64_t text_offset(uint64_t slot)
{
    return slot % (UINT64_C(1) << HASH_SHIFT) >> 1;
}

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

/* Gives the entry at `*offset`, and moves that on. */
static struct span next_entry(struct key_list *keys, uint64_t *offset)
{
    uint16_t len;

    spool_copy(&keys->texts, *offset, &len, sizeof len);
    *offset += sizeof len + len;
    return spool_view(&keys->texts, *offset - len, len);
}

static bool slot_holds(struct key_list *keys, uint64_t slot, struct span key)
{
    char text[sizeof(uint16_t) + KEY_SIZE_LIMIT];
    const uint16_t len = (uint16_t)key.len;

    if (text_offset(slot) + key.len > keys->texts.end)
        return false;
    spool_read(&keys->texts, text_offset(slot) - sizeof len, text, sizeof len + key.len);
    return memcmp(text, &len, sizeof len) == 0 && memcmp(text + sizeof len, key.ptr, key.len) == 0;
}

/* The key's slot, or the free one where it belongs. */
static uint64_t *find_slot(struct key_list *keys, struct span key, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        uint64_t *slot = &keys->slots[at & (keys->size - 1)];

        if (*slot == 0 ||
            (*slot >> HASH_SHIFT == hash >> HASH_SHIFT && slot_holds(keys, *slot, key)))
            return slot;
    }
}

static void make_slots(struct key_list *keys, size_t count)
{
    for (keys->size = 2; keys->size < count + count / 2 + 1;)
        keys->size *= 2;
    keys->slots = memory_zeroed(keys->size, sizeof *keys->slots);
}

bool key_list_read(struct key_list *keys, struct list_file *list)
{
    keys->texts.memory_limit = 16 * MIB;
    for (struct span entry; list_next(list, &entry);) {
        const char *flaw = flaw_of(entry);
        const uint16_t len = (uint16_t)entry.len;

        if (flaw) {
            failure(&list->source.place, "\"%.*s\" %s", SPAN_ARG(span_first(entry, 80)), flaw);
            return false;
        }
        count_long_number(keys, entry);
        spool_add(&keys->texts, KEY_OF(len));
        spool_add(&keys->texts, entry);
    }
    make_slots(keys, (size_t)list->entries);
    for (uint64_t offset = 0; offset < keys->texts.end;) {
        const struct span entry = buf_set(&keys->scratch, next_entry(keys, &offset));
        const uint64_t hash = hash_bytes(entry);
        uint64_t *slot = find_slot(keys, entry, hash);

        if (*slot == 0) {
            *slot = hash >> HASH_SHIFT << HASH_SHIFT | (offset - entry.len) << 1;
            keys->count++;
        }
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

    if (number.len && !span_equal(number, unlisted) &&
        *find_slot(keys, number, hash_bytes(number))) {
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
    uint64_t *slot = find_slot(keys, key, hash_bytes(key));

    if (*slot == 0) {
        note_confusion(keys, key);
    } else if (!(*slot & MATCHED)) {
        *slot |= MATCHED;
        keys->matched++;
    }
    return *slot != 0;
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

/* Once the list is finished, each slot is the hash of an outline. */
static uint64_t *find_outline(const struct key_list *keys, uint64_t hash)
{
    for (size_t at = (size_t)(hash >> 1);; at++) {
        uint64_t *slot = &keys->slots[at & (keys->size - 1)];

        if (*slot == 0 || *slot == hash)
            return slot;
    }
}

static uint64_t outline_hash(struct span text)
{
    return text.len ? hash_bytes(text) | 1 : 1;
}

/* A bit for each byte of `texts`, set where an entry starts that matched nothing. */
static uint8_t *mark_unmatched(const struct key_list *keys)
{
    uint8_t *marks = memory_zeroed((size_t)(keys->texts.end / 8 + 1), 1);

    for (size_t i = 0; i < keys->size; i++) {
        const uint64_t at = text_offset(keys->slots[i]);

        if (keys->slots[i] && !(keys->slots[i] & MATCHED))
            marks[at / 8] |= (uint8_t)(1U << at % 8);
    }
    return marks;
}

void key_list_finish(struct key_list *keys)
{
    const struct place place = {.file = keys->name};
    const size_t unmatched = keys->count - keys->matched;
    uint8_t *marks = mark_unmatched(keys);
    size_t named = 0;

    free(keys->slots);
    make_slots(keys, unmatched);
    for (uint64_t offset = 0; unmatched && offset < keys->texts.end;) {
        const struct span entry = next_entry(keys, &offset);
        const uint64_t at = offset - entry.len;

        if (!(marks[at / 8] >> at % 8 & 1))
            continue;
        if (named++ < NAMED_LIMIT)
            inform(&place, "not found: %.*s", SPAN_ARG(entry));
        const uint64_t hash = outline_hash(outline(&keys->scratch, entry));

        *find_outline(keys, hash) = hash;
    }
    if (unmatched)
        inform(&place, "%zu of %zu key%s matched no message%s", unmatched, keys->count,
               plural(keys->count), unmatched > NAMED_LIMIT ? "; the first 10000 are named" : "");
    free(marks);
    spool_free(&keys->texts);
}

bool key_list_has_lookalike(struct key_list *keys, struct span key)
{
    if (keys->matched == keys->count)
        return false;
    const struct span text = outline(&keys->scratch, key);

    if (*find_outline(keys, outline_hash(text)))
        return true;
    if (text.len <= SPREADSHEET_DIGITS || !span_all(text, is_digit))
        return false;
    memset(keys->scratch.ptr + SPREADSHEET_DIGITS, '0', text.len - SPREADSHEET_DIGITS);
    return *find_outline(keys, outline_hash(text)) != 0;
}

void key_list_free(struct key_list *keys)
{
    spool_free(&keys->texts);
    free(keys->slots);
    map_free(&keys->confused);
    buf_free(&keys->scratch);
}
