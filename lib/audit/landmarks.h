/* A few records from the end of each of the last runs, by which a trail knows its own log. */
#ifndef MQLOG_AUDIT_LANDMARKS_H
#define MQLOG_AUDIT_LANDMARKS_H

#include "audit/state_file.h"
#include "base/map.h"
#include "base/memory.h"

enum { LANDMARKS_OF_A_RUN = 4, LANDMARKS_KEPT = 32 * LANDMARKS_OF_A_RUN };

/* All zeros is empty. */
struct landmarks {
    ARRAY(struct row_facts) records; /* in log order */
    size_t passed;                   /* how many lie before the record last checked */
    struct map texts;
};

void landmarks_add(struct landmarks *landmarks, const struct row_facts *facts);

/* Whether the record cannot be of the same log. Records are given in order. */
bool landmarks_contradict(struct landmarks *landmarks, const struct row_facts *facts);

/* Writes the latest to the state, or reads them from it. */
void landmark_lines(struct landmarks *landmarks, struct state_file *file);
void landmarks_free(struct landmarks *landmarks);

#endif
