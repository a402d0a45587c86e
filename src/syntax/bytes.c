// The table of byte classes, computed by the preprocessor.
#include "syntax/bytes.h"

#define IS_BLANK(c) ((c) == ' ' || (c) == '\t' || (c) == '\n' || (c) == '\r')
#define IS_ALPHANUMERIC(c)                                                                         \
    ((((c) | ' ') >= 'a' && ((c) | ' ') <= 'z') || ((c) >= '0' && (c) <= '9'))
#define IS_FOLLOWER(c) (IS_ALPHANUMERIC(c) || (c) == '_' || (c) == '$')
#define IS_IN_WORD(c) (IS_FOLLOWER(c) || (c) == '.' || (c) == '%')
#define IS_MARK(c) ((c) == '%' || (c) == '$' || (c) == '_')

#define ONE(c)                                                                                     \
    (IS_BLANK(c) * BYTE_BLANK | IS_FOLLOWER(c) * BYTE_FOLLOWER | IS_IN_WORD(c) * BYTE_IN_WORD |    \
     IS_MARK(c) * BYTE_MARK)
#define FOUR(c) ONE(c), ONE((c) + 1), ONE((c) + 2), ONE((c) + 3)
#define SIXTEEN(c) FOUR(c), FOUR((c) + 4), FOUR((c) + 8), FOUR((c) + 12)
#define SIXTY_FOUR(c) SIXTEEN(c), SIXTEEN((c) + 16), SIXTEEN((c) + 32), SIXTEEN((c) + 48)

// No byte beyond ASCII is in any class.
const uint8_t BYTE_CLASSES[UINT8_MAX + 1] = {SIXTY_FOUR(0), SIXTY_FOUR(64)};
