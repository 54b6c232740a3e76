/* What the operands of a program that reads messages stand for: QMGR=FILE, and a trail's folder. */
#ifndef MQLOG_CLI_FILES_H
#define MQLOG_CLI_FILES_H

#include "base/memory.h"
#include "base/span.h"

struct named_file {
    char *path;          /* "-" is standard input */
    struct span qmgr;    /* empty unless the user named it */
    const char *operand; /* the word on the command line that stands for it */
};

/* All zeros is empty. */
struct file_list {
    ARRAY(struct named_file) all;
};

/* Adds the file as it is named. */
void files_add(struct file_list *list, const char *path);

/* Adds the file of QMGR=FILE, or each night of an audit trail, or else the file as it is named. */
void files_add_operand(struct file_list *list, const char *operand);
void files_free(struct file_list *list);

#endif
