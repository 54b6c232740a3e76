/*
 * Finds stays by a 64-bit hash of something that they bear, such as a MsgId or a business key. The
 * stays under one hash are its bearers, and each costs 12 bytes. Add them all, call
 * stay_index_sort, and then find. All zeros is empty.
 */
#ifndef MQLOG_VERDICT_STAY_INDEX_H
#define MQLOG_VERDICT_STAY_INDEX_H

#include "ledger/ledger.h"

struct bearer {
    uint32_t high, low; /* the hash */
    uint32_t index;     /* in the ledger */
};

/* The index is sorted in parts, because qsort may take as much memory again as what it sorts. */
enum { INDEX_PARTS = 256 };

struct stay_index {
    ARRAY(struct bearer) parts[INDEX_PARTS];
};

/* The stays under one hash, in order of arrival. */
struct bearers {
    struct bearer *items;
    size_t count;
};

/*
 * Mixed into each hash, so that an id as a MsgId has other bearers than the same id as a CorrelId.
 */
enum id_role { AS_MSGID, AS_CORRELID, AS_ORIGINAL, AS_PUT_TXN, AS_GET_TXN, AS_KEY };

/* NO_HASH, which is never indexed, for an id of zeros. */
#define NO_HASH 0
uint64_t hash_of_id(const char id[ID_SIZE], enum id_role role);

/* NO_HASH unless the event's transaction both got and put, and did not roll back. */
uint64_t hash_of_txn(const struct ledger_entry *stay, const struct stay_event *event,
                     enum id_role role);

/*
 * Makes room for `most` bearers in an empty index. Room that is never touched costs no memory,
 * whereas parts that had to grow would leave holes in the heap.
 */
void stay_index_expect(struct stay_index *index, size_t most);
void stay_index_add(struct stay_index *index, uint64_t hash, size_t stay);
void stay_index_sort(struct stay_index *index);
struct bearers stay_index_find(const struct stay_index *index, uint64_t hash);

/* How many of the bearers arrived before that stay, and whether it is one of them. */
size_t bearers_before(struct bearers bearers, size_t stay);
bool bearers_have(struct bearers bearers, size_t stay);
void stay_index_free(struct stay_index *index);

#endif
