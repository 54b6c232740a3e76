/*
 * The clock has two halves; log/clock.h explains readings and anchors.
 *
 * clock_add judges each reading against the latest anchor. A reading a little ahead is accepted. A
 * reading that leaps ahead waits for the next few readings, its witnesses, to vote on it. A reading
 * that is behind is rejected, unless so many are behind that the anchor must be wrong.
 *
 * clock_next then takes each record that asked for a time, and finds the anchors on either side.
 */
#include "log/clock.h"

#include "base/map.h"

/* Threads log their puts a little out of order. */
#define CLOCK_JITTER SECOND

/* A put that arrived this long before it was logged may be a compaction copy. */
#define COMPACTION_AGE MINUTE

/*
 * After this many readings behind it, the latest anchor was wrong, or the machine's clock was set
 * back.
 */
enum { LAG_LIMIT = 8 };

enum { RECENT_PUTS = 1 << 16 };

/* A record that waits for its time. */
struct request {
    struct clock_reading own; /* its serial, and its reading if it has one */
    struct window written;    /* the window that mqlog-txn gave it, if any */
    unsigned assumed;
    bool is_trusted; /* that window is better than any that this clock can find */
};

enum ruling { RULING_WAIT, RULING_ACCEPT, RULING_REJECT };

static void spool_latest(struct clock *clock)
{
    clock->anchors.memory_limit = clock->requests.memory_limit = 2 * MIB;
    if (clock->latest.trust != TRUST_NONE && !clock->latest_is_spooled)
        spool_add(&clock->anchors, span_at(&clock->latest, sizeof clock->latest));
    clock->latest_is_spooled = true;
}

/*
 * Makes the reading an anchor. It is spooled only if a record needs it, which in many logs none
 * does.
 */
static void accept(struct clock *clock, const struct clock_reading *reading)
{
    clock->latest = *reading;
    clock->latest_is_spooled = false;
    clock->lagging = 0;
    if (clock->is_anchor_wanted)
        spool_latest(clock);
}

static bool lags(const struct clock *clock, const struct clock_reading *reading)
{
    return clock->latest.trust != TRUST_NONE && reading->time < clock->latest.time;
}

/*
 * Rules on the first undecided reading by its witnesses. A witness agrees unless it is earlier than
 * the reading. A witness that is more trusted than the reading decides alone. A witness that is
 * itself behind the latest anchor has no vote, unless it is certain.
 */
static enum ruling vote(const struct clock *clock)
{
    const struct clock_reading *reading = &clock->undecided[0];
    unsigned agree = 0, disagree = 0;

    for (size_t i = 1; i < clock->undecided_count; i++) {
        const struct clock_reading *witness = &clock->undecided[i];
        const bool agrees = witness->time >= reading->time - CLOCK_JITTER;

        if (witness->trust != TRUST_CERTAIN && lags(clock, witness))
            continue;
        if (witness->trust > reading->trust)
            return agrees ? RULING_ACCEPT : RULING_REJECT;
        agree += agrees;
        disagree += !agrees;
    }
    if (2 * agree < CLOCK_WITNESSES && clock->undecided_count < COUNT_OF(clock->undecided) &&
        !clock->is_finished)
        return RULING_WAIT;
    return agree >= disagree ? RULING_ACCEPT : RULING_REJECT;
}

/*
 * A reading behind the latest anchor is a sign that the anchor is wrong only if it is well behind,
 * is as trusted as the anchor, and cannot be the old time of a compaction copy.
 */
static enum ruling judge_lagging(struct clock *clock, const struct clock_reading *reading)
{
    const bool is_sign = !reading->may_be_copy && reading->trust >= clock->latest.trust &&
                         clock->latest.time - reading->time > CLOCK_JITTER;

    return is_sign && ++clock->lagging >= LAG_LIMIT ? RULING_ACCEPT : RULING_REJECT;
}

/* Rules on the first undecided reading. */
static enum ruling judge(struct clock *clock)
{
    const struct clock_reading *reading = &clock->undecided[0];

    if (reading->trust == TRUST_CERTAIN)
        return RULING_ACCEPT;
    if (lags(clock, reading))
        return judge_lagging(clock, reading);
    if (clock->latest.trust == TRUST_NONE)
        return reading->trust == TRUST_ARRIVAL ? RULING_ACCEPT : vote(clock);
    /* An arrival time is from this queue manager's own clock, so it may lead by more. */
    const int64_t unquestioned_lead = reading->trust == TRUST_ARRIVAL ? HOUR : CLOCK_JITTER;

    return reading->time - clock->latest.time <= unquestioned_lead ? RULING_ACCEPT : vote(clock);
}

static void rule_on_undecided(struct clock *clock)
{
    for (enum ruling ruling; clock->undecided_count && (ruling = judge(clock)) != RULING_WAIT;) {
        if (ruling == RULING_ACCEPT)
            accept(clock, &clock->undecided[0]);
        clock->undecided_count--;
        memmove(clock->undecided, clock->undecided + 1,
                clock->undecided_count * sizeof *clock->undecided);
    }
}

static bool is_outside_syncpoint_put(const struct row_facts *facts)
{
    return facts->op == OP_PUT && facts->xid.len == 0 && !facts->lacks_more;
}

/* Whether the same message was lately put to the same queue, as when compaction logs it again. */
static bool is_repeated(struct clock *clock, const struct row_facts *facts, moment time)
{
    const uint64_t queue = hash_bytes(facts->qid.len ? facts->qid : facts->queue);
    const uint64_t message = hash_mix(hash_bytes(KEY_OF(facts->ids)), facts->digest);
    const uint64_t hash = hash_mix(hash_mix(message, queue), (uint64_t)time);

    if (!clock->recent_puts)
        clock->recent_puts = memory_zeroed(RECENT_PUTS, sizeof *clock->recent_puts);
    uint64_t *recent = &clock->recent_puts[hash % RECENT_PUTS];
    const bool is_repeat = *recent == hash;

    *recent = hash;
    return is_repeat && is_outside_syncpoint_put(facts);
}

/*
 * Fills `own` with the time that a put's message offers: when it arrived, or else its PutTime.
 * `own` keeps TRUST_NONE for any other record, for a put that is evidently a compaction copy, and
 * for a row whose window from mqlog-txn is trusted.
 */
static void take_reading(struct clock *clock, struct clock_reading *own,
                         const struct row_facts *facts)
{
    if (facts->op != OP_PUT || facts->earlier.is_trusted)
        return;
    own->is_puttime = facts->arrival == NO_MOMENT;
    own->time = own->is_puttime ? facts->put_time : moment_floor(facts->arrival, MILLISECOND);
    if (own->time == NO_MOMENT)
        return;
    if (is_repeated(clock, facts, own->time) || facts->earlier.outcome == OUTCOME_COMPACTION) {
        /*
         * The lagging PutTimes just before this copy may be of copies too, so they are no sign of
         * a wrong anchor. Arrival times need no such care, since `may_be_copy` covers them.
         */
        if (own->is_puttime)
            clock->lagging = 0;
        return;
    }
    own->trust = own->is_puttime ? TRUST_PUTTIME : TRUST_ARRIVAL;
    own->may_be_copy = !own->is_puttime && is_outside_syncpoint_put(facts);
}

static void offer(struct clock *clock, const struct clock_reading *reading)
{
    clock->undecided[clock->undecided_count++] = *reading;
    rule_on_undecided(clock);
}

void clock_resume(struct clock *clock, moment time)
{
    if (time != NO_MOMENT)
        accept(clock, &(struct clock_reading){.time = time, .trust = TRUST_PUTTIME});
}

void clock_add(struct clock *clock, const struct row_facts *facts)
{
    struct request request;

    if (!op_is_log_record(facts->op))
        return;
    memset(&request, 0, sizeof request); /* the padding goes to the spool too */
    request.own.serial = ++clock->records;
    if (!clock_is_needed(facts)) {
        request.own.time = facts->time.from;
        request.own.trust = TRUST_CERTAIN;
        request.own.is_puttime = (facts->assumed & ASSUMED_PUTTIME) != 0;
        offer(clock, &request.own);
        clock->is_anchor_wanted = false;
        return;
    }
    spool_latest(clock);
    clock->is_anchor_wanted = true;
    take_reading(clock, &request.own, facts);
    if (request.own.trust != TRUST_NONE)
        offer(clock, &request.own);
    request.written = facts->is_estimated ? facts->time : NO_WINDOW;
    request.assumed = facts->assumed & CLOCK_ASSUMPTIONS;
    request.is_trusted = facts->earlier.is_trusted;
    spool_add(&clock->requests, KEY_OF(request));
}

void clock_finish(struct clock *clock)
{
    clock->is_finished = true;
    rule_on_undecided(clock);
}

struct timing timing_of(const struct row_facts *facts)
{
    struct timing timing = {facts->time, facts->is_estimated, facts->assumed & CLOCK_ASSUMPTIONS};

    if (facts->has_own_time && is_outside_syncpoint_put(facts) && facts->arrival != NO_MOMENT &&
        facts->time.from - facts->arrival > COMPACTION_AGE)
        timing.assumed |= ASSUMED_COMPACTION;
    return timing;
}

/*
 * Sets `*after` to the first anchor at or after the record, and leaves the anchor before it in
 * `passed`. False if that is not known yet. Past the last anchor of the log, `*after` is no
 * reading.
 */
static bool find_anchor(struct clock *clock, uint64_t serial, struct clock_reading *after)
{
    for (; clock->next_anchor < clock->anchors.end; clock->next_anchor += sizeof *after) {
        spool_release(&clock->anchors, clock->next_anchor);
        spool_copy(&clock->anchors, clock->next_anchor, after, sizeof *after);
        if (after->serial >= serial)
            return true;
        clock->passed = *after;
    }
    *after = (struct clock_reading){0};
    return clock->is_finished;
}

/* Whether the record's own reading is an anchor, or is behind the anchor before only by jitter. */
static bool keeps_own_time(const struct clock_reading *own, const struct clock_reading *before,
                           const struct clock_reading *after)
{
    return own->trust != TRUST_NONE && (after->serial == own->serial ||
                                        (before->trust != TRUST_NONE && own->time <= before->time &&
                                         before->time - own->time <= CLOCK_JITTER));
}

/*
 * One end of a window. It is the anchor's time, unless mqlog-txn had `written` a time for that end
 * and either that is trusted or there is no anchor.
 */
static moment window_end(const struct request *request, moment written,
                         const struct clock_reading *anchor, unsigned *assumed)
{
    if (written != NO_MOMENT && (request->is_trusted || anchor->trust == TRUST_NONE)) {
        *assumed |= request->assumed & ASSUMED_PUTTIME;
        return written;
    }
    if (anchor->trust == TRUST_NONE)
        return NO_MOMENT;
    *assumed |= anchor->is_puttime ? ASSUMED_PUTTIME : 0;
    return anchor->time;
}

/* Gives the record the window between two anchors. */
static void estimate(struct timing *timing, const struct request *request,
                     const struct clock_reading *before, const struct clock_reading *after)
{
    const moment from = window_end(request, request->written.from, before, &timing->assumed);
    const moment until = window_end(request, request->written.until, after, &timing->assumed);
    const bool was_set_back = until != NO_MOMENT && until < from;

    timing->window = was_set_back ? (struct window){until, from} : (struct window){from, until};
    timing->is_estimated = true;
    if (request->own.may_be_copy && before->trust != TRUST_NONE && !before->is_puttime &&
        before->time - request->own.time > COMPACTION_AGE)
        timing->assumed |= ASSUMED_COMPACTION;
}

bool clock_next(struct clock *clock, struct timing *timing)
{
    const struct clock_reading *before = &clock->passed;
    struct clock_reading after;
    struct request request;

    if (clock->next_request == clock->requests.end)
        return false;
    spool_copy(&clock->requests, clock->next_request, &request, sizeof request);
    const struct clock_reading *own = &request.own;

    if (!find_anchor(clock, own->serial, &after))
        return false;
    spool_release(&clock->requests, clock->next_request += sizeof request);
    memset(timing, 0, sizeof *timing);
    timing->assumed = request.assumed & ASSUMED_COMPACTION;
    if (keeps_own_time(own, before, &after)) {
        timing->window = (struct window){own->time, own->time};
        timing->assumed |= own->is_puttime ? ASSUMED_PUTTIME : 0;
        return true;
    }
    estimate(timing, &request, before, &after);
    return true;
}

void clock_free(struct clock *clock)
{
    spool_free(&clock->anchors);
    spool_free(&clock->requests);
    free(clock->recent_puts);
}
