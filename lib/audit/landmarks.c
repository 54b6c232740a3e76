#include "audit/landmarks.h"

#include "log/streams.h"

void landmarks_add(struct landmarks *landmarks, const struct row_facts *facts)
{
    struct row_facts *copy = ARRAY_PUSH(landmarks->records);

    *copy = *facts;
    copy->xid = map_intern(&landmarks->texts, facts->xid);
    copy->qid = map_intern(&landmarks->texts, facts->qid);
    copy->queue = map_intern(&landmarks->texts, facts->queue);
}

bool landmarks_contradict(struct landmarks *landmarks, const struct row_facts *facts)
{
    const struct row_facts *marks = landmarks->records.items;
    size_t at = landmarks->passed;

    while (at < landmarks->records.count && marks[at].pos < facts->pos)
        at++;
    landmarks->passed = at;
    if (at == landmarks->records.count || facts->is_damaged)
        return false;
    if (marks[at].pos == facts->pos)
        return records_conflict(&marks[at], facts);
    return lsn_missing(&(struct page_overhead){0}, facts->pos, facts->size, facts->slack,
                       marks[at].pos) == LSN_OVERLAP;
}

/* What records_conflict compares. */
static void landmark_fields(struct row_facts *facts, struct state_file *file)
{
    state_begin_line(file, "record");
    facts->pos = state_u64(file, "pos", facts->pos);
    facts->op = state_op(file, "op", facts->op);
    facts->size = state_u64(file, "size", facts->is_measured ? facts->size : 0);
    facts->is_measured = facts->size != 0;
    facts->time.from = state_time(file, "time", facts->has_own_time ? facts->time.from : NO_MOMENT);
    facts->has_own_time = facts->time.from != NO_MOMENT;
    facts->xid = state_text(file, "xid", facts->xid);
    facts->qid = state_text(file, "qid", facts->qid);
    facts->queue = state_text(file, "queue", facts->queue);
    facts->slot = state_u32(file, "slot", facts->slot);
    if (facts->op != OP_PUT)
        return;
    state_ids(file, &facts->ids);
    facts->put_time = state_time(file, "puttime", facts->put_time);
    facts->digest = state_u64(file, "digest", facts->digest);
}

void landmark_lines(struct landmarks *landmarks, struct state_file *file)
{
    const size_t count = landmarks->records.count;

    for (size_t i = count - smaller(count, LANDMARKS_KEPT); file->out && i < count; i++) {
        landmark_fields(&landmarks->records.items[i], file);
        state_end_line(file);
    }
    while (state_has(file, "record")) {
        struct row_facts facts = {0};

        landmark_fields(&facts, file);
        landmarks_add(landmarks, &facts);
        state_end_line(file);
    }
}

void landmarks_free(struct landmarks *landmarks)
{
    free(landmarks->records.items);
    map_free(&landmarks->texts);
}
