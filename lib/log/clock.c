#include "log/clock.h"

#include "base/compiler.h"

/* After this many lagging readings, it is the clock that was wrong, or has been set back. */
enum { LAG_LIMIT = 8 };

enum verdict { VERDICT_WAIT, VERDICT_ACCEPT, VERDICT_REJECT };

static void queue_now(struct clock *clock)
{
    clock->anchors.memory_limit = 4 * MIB;
    if (clock->now.trust != TRUST_NONE && !clock->now_is_queued)
        spool_add(&clock->anchors, span_at(&clock->now, sizeof clock->now));
    clock->now_is_queued = true;
}

/* Where every record has its time no anchor is ever needed, and none is queued. */
static void accept(struct clock *clock, const struct clock_reading *reading)
{
    clock->now = *reading;
    clock->now_is_queued = false;
    clock->lagging = 0;
    if (clock->is_wanted)
        queue_now(clock);
}

static bool lags(const struct clock *clock, const struct clock_reading *reading)
{
    return clock->now.trust != TRUST_NONE && reading->time < clock->now.time;
}

static enum verdict vote(const struct clock *clock)
{
    const struct clock_reading *reading = &clock->undecided[0];
    unsigned agree = 0, disagree = 0;

    for (size_t i = 1; i < clock->undecided_count; i++) {
        const struct clock_reading *witness = &clock->undecided[i];
        const bool agrees = witness->time >= reading->time - CLOCK_JITTER;

        if (witness->trust != TRUST_CERTAIN && lags(clock, witness))
            continue;
        if (witness->trust > reading->trust)
            return agrees ? VERDICT_ACCEPT : VERDICT_REJECT;
        agree += agrees;
        disagree += !agrees;
    }
    if (2 * agree < CLOCK_WITNESSES && clock->undecided_count < COUNT_OF(clock->undecided) &&
        !clock->is_finished)
        return VERDICT_WAIT;
    return agree >= disagree ? VERDICT_ACCEPT : VERDICT_REJECT;
}

static enum verdict judge(struct clock *clock)
{
    const struct clock_reading *reading = &clock->undecided[0];

    if (reading->trust == TRUST_CERTAIN)
        return VERDICT_ACCEPT;
    if (lags(clock, reading)) {
        const bool counts = !reading->may_be_copy && reading->trust >= clock->now.trust &&
                            clock->now.time - reading->time > CLOCK_JITTER;

        return counts && ++clock->lagging >= LAG_LIMIT ? VERDICT_ACCEPT : VERDICT_REJECT;
    }
    if (clock->now.trust == TRUST_NONE)
        return reading->trust == TRUST_ARRIVAL ? VERDICT_ACCEPT : vote(clock);
    const int64_t usual_step = reading->trust == TRUST_ARRIVAL ? HOUR : CLOCK_JITTER;

    return reading->time - clock->now.time <= usual_step ? VERDICT_ACCEPT : vote(clock);
}

static void decide(struct clock *clock)
{
    for (enum verdict verdict;
         clock->undecided_count && (verdict = judge(clock)) != VERDICT_WAIT;) {
        if (verdict == VERDICT_ACCEPT)
            accept(clock, &clock->undecided[0]);
        clock->undecided_count--;
        memmove(clock->undecided, clock->undecided + 1,
                clock->undecided_count * sizeof *clock->undecided);
    }
}

void clock_want(struct clock *clock)
{
    queue_now(clock);
    clock->is_wanted = true;
}

void clock_offer(struct clock *clock, const struct clock_reading *reading)
{
    if (reading->trust != TRUST_CERTAIN)
        clock_want(clock);
    clock->undecided[clock->undecided_count++] = *reading;
    decide(clock);
    if (reading->trust == TRUST_CERTAIN)
        clock->is_wanted = false;
}

void clock_finish(struct clock *clock)
{
    clock->is_finished = true;
    decide(clock);
}

bool clock_read(struct clock *clock, uint64_t serial, struct clock_reading *before,
                struct clock_reading *after)
{
    for (; clock->front < clock->anchors.end; clock->front += sizeof *after) {
        spool_release(&clock->anchors, clock->front);
        spool_copy(&clock->anchors, clock->front, after, sizeof *after);
        if (after->serial >= serial) {
            *before = clock->passed;
            return true;
        }
        clock->passed = *after;
    }
    *before = clock->passed;
    *after = (struct clock_reading){0};
    return clock->is_finished;
}

void clock_free(struct clock *clock)
{
    spool_free(&clock->anchors);
}
