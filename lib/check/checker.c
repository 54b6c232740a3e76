#include "check/checker.h"

#include "stream/escape.h"

/* A transaction that began before the dump has one of these as its view. */
static char began_earlier, began_in_a_message;

static void add_failures(struct score *score, uint64_t count, uint64_t pos)
{
    if (count && (score->failed == 0 || pos < score->first_pos))
        score->first_pos = pos;
    score->failed += count;
}

static void score(struct checker *checker, enum check check, bool holds, uint64_t pos)
{
    checker->scores[check].made++;
    add_failures(&checker->scores[check], !holds, pos);
}

static bool is_before_log(const struct checker *checker, uint64_t prev)
{
    return prev && prev < checker->log_start;
}

/* A queue's view: a bit for each slot that a put of this dump has filled. */
static bool was_filled(struct queue *queue, uint32_t slot, bool fills)
{
    enum { MOST_SLOTS = 1 << 24 };

    if (slot >= MOST_SLOTS)
        return false;
    if (!queue->view)
        queue->view = memory_zeroed(1, sizeof(struct buf));
    struct buf *bits = queue->view;

    if (fills && bits->len <= slot / 8)
        buf_add_repeated(bits, '\0', slot / 8 + 1 - bits->len);
    if (fills)
        bits->ptr[slot / 8] = (char)(bits->ptr[slot / 8] | 1 << slot % 8);
    return slot / 8 < bits->len && (span_byte(buf_span(bits), slot / 8) >> slot % 8 & 1);
}

/* A get may take a message from before the dump, but not from a slot that has been filled since. */
static void check_slot(struct checker *checker, const struct step *step)
{
    const struct row_facts *facts = step->facts;

    if (!step->queue || facts->slot == NO_SLOT_NUMBER)
        return;
    const bool is_put = facts->op == OP_PUT, filled = was_filled(step->queue, facts->slot, is_put);

    checker->early_gets += !is_put && !step->stay && !filled;
    score(checker, CHECK_SLOTS, is_put ? !step->displaced : step->stay || !filled, facts->pos);
}

/* The model starts a transaction at each record that it cannot chain to an open one. */
static void check_link(struct checker *checker, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool is_first = step->txn->id == facts->first;

    if (is_first && is_before_log(checker, facts->prev)) {
        step->txn->view = &began_earlier;
        checker->early_transactions++;
    } else if (facts->prev) {
        score(checker, CHECK_CHAINS, !is_first, facts->pos);
    }
}

/* A table must not list a transaction that has records in the dump, unless those have been seen. */
static void check_listed(void *context, struct transaction *txn)
{
    struct checker *checker = context;

    if (!txn->has_records && txn->last_pos >= checker->log_start)
        checker->table_disagrees = true;
}

/*
 * A dump can start between the pieces of a message. What is left of it may then be joined with
 * pieces of its transaction's next messages, until one of them comes out whole.
 */
static bool is_cut_by_start(const struct checker *checker, const struct step *step)
{
    if (!span_starts(row_attr(checker->row, ATTR_ERROR), SPAN("pieces")))
        return false;
    return is_before_log(checker, step->facts->prev) || step->facts->first == checker->log_start ||
           (step->txn && step->txn->view == &began_in_a_message);
}

static void check_message(struct checker *checker, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool is_cut = is_cut_by_start(checker, step);

    if (step->txn && step->txn->view)
        step->txn->view = is_cut ? &began_in_a_message : &began_earlier;
    if (row_has(checker->row, ATTR_NODATA)) {
        checker->without_data++;
    } else if (is_cut) {
        checker->early_messages++;
    } else {
        score(checker, CHECK_LENGTHS, !facts->is_damaged || facts->lacks_slot || facts->lacks_more,
              facts->pos);
        if (facts->length != NO_BODY_LENGTH)
            score(checker, CHECK_HEADERS, !(facts->assumed & (ASSUMED_LAYOUT | ASSUMED_VERSION)),
                  facts->pos);
    }
}

static void take_step(void *context, const struct step *step)
{
    struct checker *checker = context;
    const struct row_facts *facts = step->facts;
    const bool touches =
        (step->queue && facts->may_have_slot) || facts->xid.len || facts->slot != NO_SLOT_NUMBER;

    score(checker, CHECK_TYPES,
          !(facts->is_unknown_type && touches) && !(facts->op == OP_UNDO && !facts->xid.len),
          facts->pos);
    if (step->gap.distance && !checker->follows_damage)
        score(checker, CHECK_STEPS, !step->follows_gap, facts->pos);
    checker->follows_damage = facts->lacks_slot || facts->lacks_more;
    if (step->txn)
        check_link(checker, step);
    if (facts->op == OP_PUT || facts->op == OP_PUTPART)
        check_message(checker, step);
    if (facts->op == OP_PUT || facts->op == OP_GET)
        check_slot(checker, step);
    if (facts->op == OP_TXNTABLE || step->was_unlisted)
        score(checker, CHECK_TABLES, !checker->table_disagrees && !step->was_unlisted, facts->pos);
    checker->table_disagrees = false;
}

/* The End of a transaction whose work is all before the dump need not show how it ended. */
static void end_transaction(void *checker, struct transaction *txn)
{
    const bool is_remnant = txn->view && txn->puts + txn->gets == 0;

    if (txn->has_records && !is_remnant && txn->outcome == OUTCOME_UNKNOWN &&
        (txn->why == WHY_CHAIN || txn->why == WHY_COMMITS))
        score(checker, CHECK_CHAINS, false, txn->last_pos);
    if (txn->has_records && txn->why == WHY_UNLISTED)
        score(checker, CHECK_TABLES, false, txn->last_pos);
}

/* The reports run the model again where later records explain a stay, so that is no failure. */
static void end_stay(void *context, struct stay *stay)
{
    struct checker *checker = context;
    const bool may_be_explained = stay->why == WHY_TYPE && stay->is_purged;

    add_failures(&checker->cleared, may_be_explained, stay->put_pos);
    score(checker, CHECK_FATES,
          stay->fate != FATE_UNKNOWN || stay->has_known_copy || may_be_explained, stay->put_pos);
}

static void end_log(struct checker *checker, enum why why)
{
    struct model *model = &checker->model;

    model_finish(model, why);
    if (!model_types_are_harmless(model))
        add_failures(&checker->scores[CHECK_FATES], checker->cleared.failed,
                     checker->cleared.first_pos);
    checker->cleared = (struct score){0};
    LIST_EACH (queue, &model->queues.all, struct queue, link) {
        if (queue->view)
            buf_free(queue->view);
        free(queue->view);
    }
    if (model->no_queue.view)
        buf_free(model->no_queue.view);
    free(model->no_queue.view);
    model_free(model);
    *model = (struct model){.watcher = model->watcher, .is_quiet = true};
}

/* Gives a digest of the body. That of the stream would do, but needs the body to be escaped. */
static uint64_t take_body(struct checker *checker, struct row *row)
{
    const struct span body =
        row->bytes.body.len ? row->bytes.body : unescape_into(&checker->body, row->col[COL_BODY]);

    row_set_body(row, NO_SPAN);
    if (row->op != OP_PUT || body.len == 0 || row_has(row, ATTR_ERROR))
        return 0;
    return hash_bytes(body) | 1;
}

/* The model takes one log in order, so a step back starts another. */
static void take_decoded(void *context, struct row *row)
{
    struct checker *checker = context;
    struct row_facts facts;
    const uint64_t digest = take_body(checker, row);

    if (row->op == OP_HEADER)
        return;
    row_facts_read(&facts, row);
    facts.digest = digest;
    if (checker->model.spacing.last.is_there && row->pos <= checker->model.spacing.last.pos) {
        end_log(checker, WHY_ORDER);
        checker->log_start = facts.first;
    }
    checker->row = row;
    model_add(&checker->model, &facts);
}

static void vote(struct votes *votes, const struct stored *stored, struct span bytes,
                 uint64_t value)
{
    votes->headers++;
    for (size_t i = 0; i < COUNT_OF(votes->for_word) && 4 * i + 4 <= stored->header_size; i++)
        votes->for_word[i] += read_u32(bytes, 4 * i, stored->order) == value;
}

static void check_header(struct checker *checker, const struct row *row)
{
    const struct span bytes = row->bytes.body;
    const uint64_t slot = span_u64_or(row->col[COL_SLOT], NO_SLOT);
    struct stored stored;

    if (stored_read(&stored, bytes, checker->layout, ORDER_UNKNOWN))
        return;
    if (!layout_accepts(checker->layout, stored.version))
        checker->has_version[stored.version & UINT8_MAX] = true;
    if (stored.next_piece == 0 && bytes.len != stored_size(&stored))
        vote(&checker->body_length, &stored, bytes,
             bytes.len - stored.header_size - stored.properties_size);
    if (slot == NO_SLOT || stored.map_index == UINT32_MAX ||
        checker->layout->item[LAYOUT_MAP_INDEX] == LAYOUT_ABSENT)
        return;
    score(checker, CHECK_INDEXES, stored.map_index == slot, row->pos);
    if (stored.map_index != slot)
        vote(&checker->map_index, &stored, bytes, slot);
}

static void take_raw(void *context, struct row *row)
{
    struct checker *checker = context;

    if (row->op == OP_HEADER)
        decoder_add(&checker->decoder, row);
    if (!row_is_log_record(row))
        return;
    if (checker->scores[CHECK_RECORDS].made == 0)
        checker->first_pos = checker->log_start = row->pos;
    else
        score(checker, CHECK_ORDER, row->pos > checker->last_pos, row->pos);
    if (checker->last_size && row->pos > checker->last_pos) {
        const uint64_t end = checker->last_pos + checker->last_size;
        const uint64_t excess = row->pos > end ? row->pos - end : end - row->pos;

        checker->widest_excess = excess > checker->widest_excess ? excess : checker->widest_excess;
    }
    score(checker, CHECK_RECORDS, !row_has(row, ATTR_ERROR), row->pos);
    checker->last_pos = row->pos;
    checker->last_size = row_number(row, ATTR_LRECSIZE);
    checker->has_ending = row_has(row, ATTR_LAST);
    if (row->op == OP_PUT && !row_has(row, ATTR_INTACT))
        check_header(checker, row);
    decoder_add(&checker->decoder, row);
}

/* Threads stamp their records before they take their turn, so a time may be a little behind. */
static void take_record(void *context, const struct record *record)
{
    const unsigned needed = 1U << LABEL_HLG | 1U << LABEL_TYPE | 1U << LABEL_PREV;
    struct checker *checker = context;

    score(checker, CHECK_LABELS, !(words_add_record(&checker->words, record) & needed),
          record->pos);
    if (!record_has(record, LABEL_TIME))
        return;
    score(checker, CHECK_TIMES,
          record->time != NO_MOMENT && record->time + SECOND >= checker->last_time, record->pos);
    if (record->time != NO_MOMENT)
        checker->last_time = record->time;
}

static void take_unknown_field(void *context, const struct record *record,
                               const struct dump_field *field)
{
    words_add_unknown_field(&((struct checker *)context)->words, record, field);
}

void checker_open(struct checker *checker, struct row_maker *maker, const struct layout *layout)
{
    *checker = (struct checker){.layout = layout,
                                .last_time = NO_MOMENT,
                                .model.is_quiet = true,
                                .model.watcher = {.step = take_step,
                                                  .transaction_listed = check_listed,
                                                  .transaction_ends = end_transaction,
                                                  .stay_ends = end_stay,
                                                  .context = checker}};
    decoder_open(&checker->decoder, (struct row_consumer){take_decoded, checker, NULL}, layout,
                 ORDER_UNKNOWN, PAYLOAD_BODY);
    checker->decoder.message.excuses_expiry = true;
    maker->out = (struct row_consumer){take_raw, checker, NULL};
    maker->watcher = (struct dump_watcher){take_record, take_unknown_field, checker};
}

void checker_finish(struct checker *checker)
{
    struct score *labels = &checker->scores[CHECK_LABELS];

    decoder_finish(&checker->decoder);
    end_log(checker, checker->has_ending ? WHY_NONE : WHY_CUT);
    score(checker, CHECK_ENDING, checker->has_ending, checker->last_pos);

    /* A record may lack the other labels, unless an unknown one stands in their place. */
    MAP_EACH (label, &checker->words.labels, struct label_seen)
        if (labels->failed == 0 && label_meaning(label) != LABEL_UNKNOWN)
            *labels = (struct score){labels->made, label->count, label->first_pos};
}

bool checker_is_sound(const struct checker *checker)
{
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (checker->scores[i].failed)
            return false;
    return true;
}

void checker_free(struct checker *checker)
{
    words_free(&checker->words);
    buf_free(&checker->body);
}
