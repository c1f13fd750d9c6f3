/* What the files that build the wait graph share. */
#ifndef ENRICH_WAITS_H
#define ENRICH_WAITS_H

#include "enrich/steps.h"
#include "knowledge/waits.h"

enum {
    WAITS_MOST_STUDIED = 256 /* threads whose code is read */
};

/* What a thread's call says beyond its resource. */
struct wait_call {
    bool records_owner;
    struct optional freed; /* the lock that a wait for a condition gives up */
};

/* What the system frames at the top of a stack are doing. */
role_set waits_top_roles(const struct stack *stack);

bool waits_holds_loader_lock(const struct stack *stack);
bool waits_is_contended(const struct lock *lock);
struct resource waits_resource_of(const struct lock *lock);

/* wait_call.c: fills in what the names of a stack's top frames say of its wait, and with `reads_code` what their code
 * and arguments do. False if they show none. */
bool wait_read_call(struct enrichment *enrichment, const struct stack *stack, bool reads_code, struct wait *wait,
                    struct wait_call *call);

/* wait_call.c: where the return address into a frame lies, given the frame that it called. */
struct optional wait_return_slot(const struct incident *incident, const struct frame *callee,
                                 const struct frame *frame);

/* wait_names.c: the variable that lies at an address, as the waiting stack or any other can name it. May be NULL. */
const char *wait_name_object(struct enrichment *enrichment, const struct stack *stack, uint64_t address);

/* wait_owners.c: gives owners to the resources that have none. `calls` has an entry for each thread. */
void wait_find_owners(struct enrichment *enrichment, const struct wait_call *calls);

/* blockage.c: finds the cycle, or the chain that matters most. */
void wait_find_blockage(struct enrichment *enrichment, const struct thread *initialiser);

/* busy.c: the index of the innermost frame that all samples of a thread have in common. */
size_t wait_agreed_frame(struct enrichment *enrichment, const struct thread *thread, const struct watch_motion *motion);

/* Whether two numbers from a lock can be the id of another thread, and how often that has taken it. */
static inline bool waits_may_be_owner(uint64_t owner, uint64_t count, uint64_t waiter) {
    const uint64_t largest_thread_id = 1 << 26;
    const uint64_t deepest_recursion = 100000;
    return owner && owner % 4 == 0 && owner < largest_thread_id && owner != waiter && count &&
           count < deepest_recursion;
}

#endif
