/* Threads, locks and time. */
#ifndef SERVER_THREADS_H
#define SERVER_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* A mutex with one condition. It lasts as long as the process. */
struct lock;

struct lock *lock_create(void);
void lock_enter(struct lock *lock);
void lock_leave(struct lock *lock);

/* Between enter and leave. It can end early without a reason. */
void lock_wait(struct lock *lock, unsigned milliseconds);
void lock_wake_all(struct lock *lock);

/* Nobody waits for its end. */
void thread_start(void (*work)(void *argument), void *argument);

/* Does the work on a stack of several megabytes, and waits for it. The caller's thread must last as long as the
 * process. False if the system refuses. */
bool thread_run_with_room(void (*work)(void *argument), void *argument);

void thread_sleep(unsigned milliseconds);
size_t thread_processors(void);

/* Milliseconds: since 1970, and on a clock that is never set. */
int64_t time_now(void);
int64_t time_steady(void);

/* Between the first kind and the calendar, in UTC. A date that does not exist gives any time. */
bool time_split(int64_t time, struct tm *parts);
int64_t time_of_date(int year, int month, int day);

#endif
