/* Reads a JSON report of this or an earlier version back into the model, as far as grouping needs it.
 *
 * A key that is missing, or has the wrong type or a value from a later version, is unknown. */
#ifndef READ_SAVED_SAVED_H
#define READ_SAVED_SAVED_H

#include "model/evidence.h"
#include "model/finding.h"
#include "read/saved/familiar.h"

struct saved_incident {
    struct incident incident; /* with its threads only if it is a hang or a snapshot */
    struct verdict verdict;
    bool is_signed;                         /* it has a `signature_version`, so inquest itself wrote it */
    struct handle_event close;              /* what the incident's `handle_misuse` points to */
    ARRAY(struct slice) unread_findings;    /* their JSON, for saved_read_finding: few are ever needed */
    ARRAY(const struct finding *) findings; /* in their place, where the report was never saved */
};

struct saved_report {
    const char *path;
    struct name_list users, machines;
    ARRAY(struct note) notes;
    uint64_t omitted;
    struct note error; /* of the input that it tells of */
    bool is_grouping;  /* it is a report of `inquest group` */
    ARRAY(struct saved_incident *) incidents;
};

/* False unless the text is one whole report. The report may point into `familiar`, which may be NULL. */
bool saved_read(struct arena *arena, struct familiar *familiar, struct slice text, struct saved_report *report);

/* False if it lacks an id or a summary. */
bool saved_read_finding(struct arena *arena, struct slice text, struct finding *finding);

#endif
