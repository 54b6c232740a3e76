/* usage: units [NAME]. Runs one seeded test of the library, or with no name lists them. */
#include <stdio.h>

#include "base/hex.h"
#include "base/hmac.h"
#include "base/kernels.h"
#include "base/lsn.h"
#include "base/map.h"
#include "base/spool.h"
#include "base/unicode.h"
#include "cli/progress.h"
#include "dlq/pattern.h"
#include "ledger/ledger.h"
#include "stream/escape.h"
#include "support/dumptext.h"
#include "where/needles.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static uint64_t state = 20250602;
static struct buf input, first, second;

static void expect(bool holds, const char *text, int line)
{
    if (!holds) {
        printf("line %d: %s\n", line, text);
        exit(1);
    }
}

/* Bytes that keep crossing the edges of UTF-8 and of the escape. */
static struct span awkward_bytes(size_t len)
{
    static const char edges[] =
        "a%\\ \t\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5"
        "4F\nLO";
    const uint32_t plain = random_below(&state, 10);

    for (buf_clear(&input); input.len < len;) {
        if (random_below(&state, 10) < plain)
            buf_add_char(&input, (char)('0' + random_below(&state, 60)));
        else if (random_below(&state, 50) == 0)
            buf_add_repeated(&input, '\0', 12);
        else if (random_below(&state, 4) == 0)
            utf8_add(&input, random_below(&state, 0x110000) >> random_below(&state, 12));
        else
            buf_add_char(&input, edges[random_below(&state, sizeof edges)]);
    }
    return buf_span(&input);
}

static void escaping_round_trips(void)
{
    for (int i = 0; i < 20000; i++) {
        const struct span bytes = awkward_bytes(i % 1000 ? random_below(&state, 90) : 100000);
        const size_t some = random_below(&state, (uint32_t)bytes.len + 1);

        escape_add(buf_clear(&first), bytes);
        const struct span text = buf_span(&first);

        EXPECT(utf8_is_valid(text) && !span_has(text, "\t") && !span_has(text, "\\") &&
               !span_has(text, "\xC2\x9F"));
        EXPECT(unescape_add(buf_clear(&second), text) && span_equal(buf_span(&second), bytes));
        struct span rest = text;

        EXPECT(unescaped_length(text) == bytes.len);
        EXPECT(unescape_take(buf_clear(&second), &rest, some) &&
               span_equal(buf_span(&second), span_first(bytes, some)) &&
               unescaped_length(rest) == bytes.len - some);
    }
    EXPECT(!unescape_add(&second, SPAN("%4")) && !unescape_add(&second, SPAN("%G0")));
}

static void expect_same(size_t first_len, size_t second_len)
{
    EXPECT(first_len == second_len);
    EXPECT(first_len == NOT_FOUND || memcmp(first.ptr, second.ptr, first_len) == 0);
}

static void compare_unescaping(const struct kernels *twin, struct span text, size_t most)
{
    struct span rest = text;
    const size_t len = portable_kernels.unescape(first.ptr, &rest, most);

    expect_same(len, twin->unescape(second.ptr, &text, most));
    EXPECT(len == NOT_FOUND || rest.len == text.len);
}

enum { MOST_PARTS = 6 };

static void compare_splitting(const struct kernels *twin, struct span text, size_t most)
{
    const char separator = text.ptr[random_below(&state, (uint32_t)text.len)];
    struct span parts[2][MOST_PARTS];
    const size_t count = portable_kernels.split(text, separator, parts[0], most);

    EXPECT(count == twin->split(text, separator, parts[1], most) &&
           memcmp(parts[0], parts[1], count * sizeof parts[0][0]) == 0);
}

static void compare_on_text(const struct kernels *b)
{
    const struct kernels *a = &portable_kernels;
    char *x = buf_room(&first, KIB), *y = buf_room(&second, KIB);

    for (int i = 0; i < 200000; i++) {
        const struct span text = awkward_bytes(random_below(&state, 140));

        expect_same(a->escape(x, text), b->escape(y, text));
        compare_unescaping(b, text, SIZE_MAX);
        compare_unescaping(b, text, random_below(&state, 140));
        expect_same(a->mask_record(x, text), b->mask_record(y, text));
        EXPECT(a->count(text, '%') == b->count(text, '%'));
        if (text.len)
            compare_splitting(b, text, 1 + random_below(&state, MOST_PARTS));
    }
}

static void compare_on_hex_lines(const struct kernels *twin)
{
    enum { LINES = 3, STRIDE = HEX_LINE_WHOLE + 1 };
    char lines[LINES * STRIDE], *x = buf_room(&first, KIB), *y = buf_room(&second, KIB);
    size_t stops = 0;

    for (int i = 0; i < 100000; i++) {
        memset(lines, ' ', sizeof lines);
        for (size_t n = 0; n < (size_t)LINES * HEX_LINE_BYTES; n++) {
            const char byte = (char)random_below(&state, 256);
            char *line = lines + n / HEX_LINE_BYTES * STRIDE;

            hex_write(line + n % HEX_LINE_BYTES * 3, span_at(&byte, 1),
                      i % 2 ? HEX_UPPER : HEX_LOWER);
            line[HEX_LINE_GUTTER + n % HEX_LINE_BYTES] = (char)(byte == '\n' ? '.' : byte);
        }
        lines[random_below(&state, sizeof lines)] = (char)random_below(&state, 256);
        const size_t done = portable_kernels.hex_lines(x, lines, STRIDE, LINES, i % 3);

        expect_same(done * HEX_LINE_BYTES,
                    twin->hex_lines(y, lines, STRIDE, LINES, i % 3) * HEX_LINE_BYTES);
        stops += done < LINES;
    }
    EXPECT(stops > 1000 && stops < 99000);
}

/* Where the processor lacks a set, the portable one stands in. */
static void kernels_agree(void)
{
    const struct kernels *twins[] = {ssse3_kernels(), avx2_kernels()};

    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        if (twins[i])
            compare_on_text(twins[i]);
        compare_on_hex_lines(twins[i] ? twins[i] : &portable_kernels);
    }
}

static void times_round_trip(void)
{
    struct moment_text text;

    EXPECT(moment_parse(SPAN("2000-03-01T00:00:01.5Z")) == 951868801500000);
    EXPECT(moment_parse(SPAN("2023-02-29")) == NO_MOMENT &&
           moment_parse(SPAN("2024-01-01T24:00")) == NO_MOMENT);
    EXPECT(span_is(moment_format(&text, -1), "1969-12-31T23:59:59.999Z"));
    for (moment when = moment_parse(SPAN("0001-01-01")); moment_is_valid(when);
         when += 13 * DAY + 3600123457)
        for (moment near = when; near < when + SECOND; near += 600001)
            EXPECT(moment_parse(moment_format_exact(&text, near)) == near);
}

static void numbers_round_trip(void)
{
    struct lsn_text lsn;
    char digits[24];

    for (int i = 0; i < 50000; i++) {
        const uint64_t value = random_next(&state) >> i % 64;
        struct span text = lsn_format(&lsn, value);
        uint64_t back;

        snprintf(digits, sizeof digits, "%llu", (unsigned long long)value);
        buf_add_u64(buf_clear(&first), value);
        EXPECT(span_is(buf_span(&first), digits) && span_u64_or(buf_span(&first), ~value) == value);
        EXPECT(lsn_take(&text, &back) && back == value);
    }
    EXPECT(span_u64_or(SPAN("18446744073709551616"), 7) == 7);
}

static void spool_keeps_what_waits(void)
{
    struct spool spool = {.memory_limit = 256 * KIB};
    size_t front = 0;

    for (int i = 0; i < 300; i++) {
        buf_add(&first, awkward_bytes(random_below(&state, 50000) + 1));
        spool_add(&spool, buf_span(&input));
        const size_t at = front + random_below(&state, (uint32_t)(first.len - front));
        const struct span part = span_part(buf_span(&first), at, random_below(&state, 300000));

        /* A long run of writes brings a block back from the file, and sends another there. */
        for (size_t to = at, left = i % 2 ? 40 : 1; left && to < first.len; left--, to += 99) {
            first.ptr[to] = (char)i;
            spool_write(&spool, to, span_at(first.ptr + to, 1));
        }
        EXPECT(span_equal(spool_view(&spool, at, part.len), part));
        if (i % 40 == 39)
            spool_release(&spool, front = at);
    }
    EXPECT(spool.has_recalled && spool.in_memory <= 3);
    EXPECT(spool.has_file && spool.extents * 128 * KIB < first.len);
    spool_free(&spool);
}

static void spool_changes_blocks_in_its_file(void)
{
    enum { BLOCK = 128 * KIB, BLOCKS = 40, REACH = 3, SHORT_RUN = 15, LONG_RUN = 20 };
    struct spool spool = {.memory_limit = 0};

    buf_clear(&first);
    while (first.len < (size_t)BLOCKS * BLOCK)
        buf_add(&first, awkward_bytes(50000));
    spool_add(&spool, buf_span(&first));
    for (size_t front = 0; front + REACH < BLOCKS; front++) {
        spool_release(&spool, front * BLOCK);
        for (int round = 0; round < 100; round++) {
            const size_t viewed = (front + random_below(&state, REACH)) * BLOCK;
            const size_t changed = (front + random_below(&state, REACH)) * BLOCK;
            const size_t run = random_below(&state, 2) ? SHORT_RUN : LONG_RUN;

            EXPECT(span_equal(spool_view(&spool, viewed, LONG_RUN),
                              span_at(first.ptr + viewed, LONG_RUN)));
            for (size_t at = changed; at < changed + run; at++) {
                first.ptr[at] = (char)random_below(&state, 128);
                spool_write(&spool, at, span_at(first.ptr + at, 1));
            }
            EXPECT(spool.in_memory <= 2);
        }
    }
    spool_free(&spool);
}

static void map_keeps_order(void)
{
    struct map map = {0};
    uint32_t expected = 1;

    for (uint32_t i = 0; i < 5000; i++)
        *(uint32_t *)map_obtain(&map, KEY_OF(i), sizeof i) = i;
    for (uint32_t i = 0; i < 5000; i += 2)
        map_remove(&map, map_find(&map, KEY_OF(i)));
    MAP_EACH (value, &map, uint32_t) {
        EXPECT(*value == expected && map_find(&map, KEY_OF(expected)) == value);
        expected += 2;
    }
    EXPECT(expected == 5001);
    map_free(&map);
}

static void patterns_follow_the_handler(void)
{
    EXPECT(pattern_matches(SPAN("A*C?"), SPAN("ABCBCD  ")) &&
           !pattern_matches(SPAN("A"), SPAN("AB")));
    EXPECT(!pattern_matches(SPAN("?*"), SPAN("    ")) && pattern_matches(SPAN("?B"), SPAN(" B ")));
    EXPECT(!pattern_matches(SPAN("A"), SPAN("A\0\0")) &&
           pattern_matches(SPAN("A*"), SPAN("A\0\0")));
    EXPECT(pattern_covers(SPAN("A*"), SPAN("AB*C")) && !pattern_covers(SPAN("A?"), SPAN("A*")));
    EXPECT(patterns_may_overlap(SPAN("A*"), SPAN("*B")) &&
           !patterns_may_overlap(SPAN("A*X"), SPAN("A*Y")));
}

static void progress_waits_two_seconds(void)
{
    char text[128];

    progress_describe(text, sizeof text, 1000000, 9000000, SECOND);
    EXPECT(text[0] == '\0');
    progress_describe(text, sizeof text, 400000000, 10000000000, 4 * SECOND);
    EXPECT(strcmp(text, "400 of 10000 MB, 4%, 100.0 MB/s, 1:36 left") == 0);
    progress_describe(text, sizeof text, 400000000, 0, 4 * SECOND);
    EXPECT(strcmp(text, "400 MB, 100.0 MB/s") == 0);
}

static bool sum_is(struct sha256_sum sum, const char *digits)
{
    sha256_sum_add(buf_clear(&first), sum);
    return span_is(buf_span(&first), digits);
}

static void sha256_gives_the_published_sums(void)
{
    struct sha256 sha;

    EXPECT(sum_is(sha256_of(NO_SPAN),
                  "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"));
    EXPECT(sum_is(sha256_of(SPAN("abc")),
                  "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
    EXPECT(sum_is(sha256_of(SPAN("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq")),
                  "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"));
    buf_add_repeated(&input, 'a', 1000000);
    sha256_begin(&sha);
    for (struct span rest = buf_span(&input); rest.len;) {
        const struct span piece = span_first(rest, random_below(&state, 200));

        sha256_add(&sha, piece);
        rest = span_from(rest, piece.len);
    }
    EXPECT(sum_is(sha256_end(&sha),
                  "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"));
}

static struct sha256_sum hmac_of(struct span key, struct span message)
{
    struct hmac hmac;

    hmac_begin(&hmac, key);
    hmac_add(&hmac, message);
    return hmac_end(&hmac);
}

/* Cases 1, 2, 3, 6 and 7 of RFC 4231. */
static void hmac_gives_the_published_sums(void)
{
    char key[131], data[50];

    memset(key, 0x0B, sizeof key);
    EXPECT(sum_is(hmac_of(span_at(key, 20), SPAN("Hi There")),
                  "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"));
    EXPECT(sum_is(hmac_of(SPAN("Jefe"), SPAN("what do ya want for nothing?")),
                  "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"));
    memset(key, 0xAA, sizeof key);
    memset(data, 0xDD, sizeof data);
    EXPECT(sum_is(hmac_of(span_at(key, 20), span_at(data, sizeof data)),
                  "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"));
    EXPECT(sum_is(hmac_of(span_at(key, sizeof key),
                          SPAN("Test Using Larger Than Block-Size Key - Hash Key First")),
                  "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"));
    EXPECT(sum_is(
        hmac_of(
            span_at(key, sizeof key),
            SPAN("This is a test using a larger than block-size key and a larger than block-size "
                 "data. The key needs to be hashed before being used by the HMAC algorithm.")),
        "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2"));
}

/* So few letters that needles share their starts, and often nearly match. */
static struct span few_letters(struct buf *out, size_t len)
{
    for (buf_clear(out); out->len < len;)
        buf_add_char(out, "ab\xE9\0cdef"[random_below(&state, 8) >> random_below(&state, 2)]);
    return buf_span(out);
}

static void needles_are_found_as_one_by_one(void)
{
    size_t found = 0, tries = 0;

    for (int round = 0; round < 300; round++) {
        const uint32_t shortest = 1 + random_below(&state, 14), spread = random_below(&state, 9);
        struct needles needles = {0};
        struct span all[40];
        const uint32_t count = 1 + random_below(&state, COUNT_OF(all));

        for (size_t i = 0; i < count; i++) {
            needles_add(&needles, few_letters(&first, shortest + random_below(&state, spread + 1)));
            all[i] = map_intern(&needles.all, buf_span(&first));
        }
        for (int i = 0; i < 40; i++, tries++) {
            const struct span planted = all[random_below(&state, count)];
            bool occurs = false;

            few_letters(&input, random_below(&state, 20));
            buf_add(&input, span_first(planted, planted.len - random_below(&state, 2)));
            buf_add(&input, few_letters(&second, random_below(&state, 3)));
            for (size_t k = 0; k < count; k++)
                occurs |= span_find(buf_span(&input), all[k]) != NOT_FOUND;
            EXPECT(needles_occur_in(&needles, buf_span(&input)) == occurs);
            found += occurs;
        }
        needles_free(&needles);
    }
    EXPECT(found > tries / 4 && found < tries - tries / 8);
}

/* Few slots and few ids, so that there are gets, compaction copies, twins and displaced stays. */
static struct row_facts random_record(uint64_t *seed, uint64_t pos)
{
    static const enum op ops[] = {OP_PUT, OP_PUT, OP_PUT, OP_GET, OP_GET, OP_COMMIT, OP_ROLLBACK};
    struct row_facts facts = {.pos = pos, .first = pos, .size = 1000, .is_measured = true};

    facts.op = random_below(seed, 300) ? ops[random_below(seed, COUNT_OF(ops))] : OP_PURGE;
    if (facts.op == OP_COMMIT || facts.op == OP_ROLLBACK || random_below(seed, 3) == 0)
        facts.xid = SPAN("MQI:0.1");
    facts.queue = random_below(seed, 2) ? SPAN("A") : SPAN("B");
    facts.slot = random_below(seed, 100);
    facts.ids.msgid[0] = (char)random_below(seed, 100);
    facts.digest = random_below(seed, 3);
    facts.earlier.is_trusted = random_below(seed, 4) == 0;
    facts.earlier.put_pos = facts.op == OP_GET ? pos - UINT64_C(1000) * random_below(seed, 9) : 0;
    return facts;
}

/* Describes every stay in `out`, and returns how many were parked at the end. */
static size_t list_random_stays(struct buf *out, bool parks)
{
    struct log log = {0};
    struct model model = {.parking.is_eager = parks};
    struct ledger ledger = {0};
    struct ledger_entry entry;
    uint64_t seed = state;

    ledger_watch(&ledger, &log, &model);
    for (uint64_t pos = 10000; pos < 5000000; pos += 1000) {
        const struct row_facts facts = random_record(&seed, pos);

        model_add(&model, &facts);
    }
    const size_t parked = model.parking.parked_count;

    model_finish(&model, WHY_NONE);
    model.contradicted = 0; /* which would make every fate UNKNOWN */
    LIST_EACH (queue, &model.queues.all, struct queue, link)
        queue->displaced = 0;
    buf_clear(out);
    for (size_t i = 0; i < ledger_count(&ledger); i++) {
        ledger_read(&ledger, i, &entry);
        const uint64_t shown[] = {entry.put.pos, entry.get.pos,      entry.backouts,
                                  entry.digest,  entry.slot,         entry.fate,
                                  entry.why,     entry.was_compacted};

        buf_add(out, KEY_OF(shown));
        buf_add(out, KEY_OF(entry.ids));
    }
    model_free(&model);
    ledger_free(&ledger);
    return parked;
}

static void parking_changes_no_stay(void)
{
    EXPECT(list_random_stays(&first, false) == 0);
    EXPECT(list_random_stays(&second, true) > 0);
    EXPECT(first.len > 0 && span_equal(buf_span(&first), buf_span(&second)));
}

#define UNIT(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } units[] = {
        UNIT(escaping_round_trips),
        UNIT(kernels_agree),
        UNIT(times_round_trip),
        UNIT(numbers_round_trip),
        UNIT(spool_keeps_what_waits),
        UNIT(spool_changes_blocks_in_its_file),
        UNIT(map_keeps_order),
        UNIT(needles_are_found_as_one_by_one),
        UNIT(parking_changes_no_stay),
        UNIT(sha256_gives_the_published_sums),
        UNIT(hmac_gives_the_published_sums),
        UNIT(patterns_follow_the_handler),
        UNIT(progress_waits_two_seconds),
    };

    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (argc < 2) {
            puts(units[i].name);
        } else if (strcmp(argv[1], units[i].name) == 0) {
            units[i].run();
            return 0;
        }
    }
    return argc < 2 ? 0 : 2;
}
