/* Logs and exports in JSON, whose strings hold the reports. */
#ifndef READ_TEXT_JSON_LOG_H
#define READ_TEXT_JSON_LOG_H

#include "base/buffer.h"
#include "base/slice.h"

/* Appends the text that the records hold, with each on the line that it had. False for any other input. */
bool json_log_unwrap(struct arena *arena, struct slice bytes, struct buffer *text);

#endif
