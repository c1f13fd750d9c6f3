/* The records of a saved Windows event log (.evtx), through libevtx or, on Windows, the system's own API. */
#ifndef OS_EVENT_LOG_H
#define OS_EVENT_LOG_H

#include "base/optional.h"
#include "base/slice.h"

/* A number for each record, in the order of the file. Two that are equal, and not 0, have one provider and id. */
struct event_kinds {
    const uint64_t *items;
    size_t count;
};

struct event_log_visitor {
    /* May be asked first, to save rendering a record. */
    bool (*wants)(const char *provider, struct optional id);
    /* Gets each other record as XML in UTF-8, the oldest first, and returns false to stop. */
    bool (*take)(void *user, const char *xml);
    void *user;
    struct event_kinds kinds; /* may be empty; it saves asking `wants` the same again */
    size_t jobs;              /* how many processors may render records */
};

enum event_log_result {
    EVENT_LOG_WHOLE,
    EVENT_LOG_DAMAGED,     /* some records may have been lost */
    EVENT_LOG_UNREADABLE,  /* all were */
    EVENT_LOG_UNSUPPORTED, /* this system has nothing to read it with */
};

/* `bytes` are the contents of the file at `path`. Windows' API takes only a path, so there it must be a real file. */
enum event_log_result event_log_read(const char *path, struct slice bytes, const struct event_log_visitor *visitor);

/* The same for one of this PC's own logs, such as "Application", whose files Windows keeps to itself. A log that the
 * system lacks is whole and empty. */
enum event_log_result event_log_read_live(const char *name, const struct event_log_visitor *visitor);

#endif
