#include "where/repeats.h"

#include "ledger/stay_table.h"
#include "stream/digest.h"

static uint64_t payload_digest(const struct row *row, struct unpacked_row *scratch)
{
    if (!row_has(row, ATTR_HEADERS))
        return row_digest(row);
    struct row payload = {0};

    if (row->col[COL_BODY].len == 0 || unpack_row(scratch, row) != UNPACK_WHOLE)
        return 0;
    row_set_body(&payload, scratch->chain.payload);
    return row_digest(&payload);
}

void repeats_note_payload(struct buf *note, const struct row *row, struct unpacked_row *scratch)
{
    const uint64_t digest = payload_digest(row, scratch);
    struct number_text text;

    if (digest)
        attrs_add_escaped(note, ATTR_DIGEST, number_format(&text, digest));
}

/* NO_HASH if the stay has nothing to compare. */
static uint64_t likeness(const struct ledger_entry *stay, enum attr noted)
{
    const struct span value = stay_noted(stay, noted);
    const uint64_t queue = hash_mix(hash_bytes(stay->qmgr), hash_bytes(queue_label(stay->queue)));

    /* Logs without names may be of different queue managers. */
    return value.len == 0 ? NO_HASH
                          : hash_mix(hash_mix(queue, stay->qmgr.len ? 0 : stay->log->number),
                                     hash_bytes(value));
}

void repeats_mark(struct ledger *ledger, struct choice *choices, enum attr noted)
{
    struct stay_index index = {0};
    struct ledger_entry stay;
    size_t unsettled = 0, unread = 0;

    stay_index_expect(&index, ledger_count(ledger));
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        if (entry_put_committed(&stay))
            stay_index_add(&index, likeness(&stay, noted), i);
        else
            unsettled += stay.fate != FATE_PUT_ROLLEDBACK;
        unread += noted == ATTR_DIGEST && stay.length && !stay_noted(&stay, noted).len;
    }
    stay_index_sort(&index);
    for (size_t part = 0; part < INDEX_PARTS; part++) {
        const struct holder *all = index.parts[part].items;

        for (size_t i = 1; i < index.parts[part].count; i++)
            if (all[i].high == all[i - 1].high && all[i].low == all[i - 1].low)
                choices[all[i].index].is_repeat = choices[all[i - 1].index].is_repeat = true;
    }
    stay_index_free(&index);
    if (unsettled)
        inform(NULL, "-D leaves out %zu put%s not known to have committed", unsettled,
               plural(unsettled));
    if (unread)
        inform(NULL, "-D leaves out %zu message%s whose payload is empty, damaged or not there",
               unread, plural(unread));
}
