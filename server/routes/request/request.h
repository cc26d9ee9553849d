/** One HTTP request and its reply, apart from any socket. A transport fills in the first part and sends the last. */
#ifndef BL_ROUTES_REQUEST_REQUEST_H
#define BL_ROUTES_REQUEST_REQUEST_H

#include "data/documents/kind.h"
#include "routes/request/server.h"

typedef struct bl_request bl_request;

typedef enum bl_body_rule {
    BL_BODY_NONE,
    BL_BODY_SMALL,    /**< For routes that are open, or take a few fields. */
    BL_BODY_DOCUMENT, /**< Up to the document limit. */
    BL_BODY_FILE      /**< Up to the file limit, unless its path makes it a document. */
} bl_body_rule;

/** The worker pool that runs a handler. Only quick reads stay on the HTTP threads, with BL_POOL_NONE. Hashing
 * passwords, which anyone can ask for, and simulations have pools of their own, so they hold up nothing else. No route
 * names BL_POOL_LARGE: it replaces BL_POOL_BLOCKING for a large document, so that few are in memory at once.
 * Nor does any name BL_POOL_GAMES, which replaces every pool for a game's token. */
typedef enum bl_pool {
    BL_POOL_NONE,
    BL_POOL_BLOCKING,
    BL_POOL_HASHING,
    BL_POOL_SIMULATING,
    BL_POOL_COMPUTING,
    BL_POOL_LARGE,
    BL_POOL_GAMES,
    BL_POOL_COUNT
} bl_pool;

typedef struct bl_route {
    const char *method;
    /** `{project}`, `{kind}` and `{name}` take one part of the path, and `{rest}` all that is left. */
    const char *pattern;
    unsigned roles; /**< A bit for each bl_role that may call it; 0 when it is open to all. */
    bl_body_rule body;
    bl_pool pool;
    void (*handle)(bl_request *request);
} bl_route;

/** A body of up to one chunk stays in memory, and a larger one goes to a scratch file. */
typedef struct bl_body {
    bl_buffer bytes;
    int file;
    size_t size;
    bl_hasher hasher;
} bl_body;

enum { BL_MOST_REPLY_HEADERS = 12 };

typedef struct bl_reply {
    int status; /**< 0 until there is a reply. */
    const char *type;
    const char *headers[BL_MOST_REPLY_HEADERS][2];
    int header_count;
    bl_buffer text;
    bl_content content; /**< In place of `text`: bytes that outlive the request, or a blob to stream. */
    size_t offset;      /**< Where in a blob its `size` bytes start. */
    bool upgrades;      /**< The connection becomes a live one. */
    bool is_repeatable; /**< It is `text`, and follows from nothing but the request and the store. */
} bl_reply;

/** What a request has of its token's quotas. Only a game's has any. */
typedef struct bl_holding {
    int holder;
    size_t memory, scratch;
} bl_holding;

struct bl_request {
    bl_server *server;
    const char *method;
    const char *target; /**< The path, still percent-encoded. */
    /** These give NULL for what is missing. A query's value is still percent-encoded. */
    const char *(*find_header)(void *transport, const char *name);
    const char *(*find_query)(void *transport, const char *name);
    void *transport;
    char address[48]; /**< The client's, or "". */

    bl_arena arena;
    bl_db *db;
    const bl_route *route;
    const char *project_name, *name, *rest;
    const bl_kind *kind;
    bool takes_invalid; /**< As in its bl_operation. */
    bl_identity identity;
    bl_project project;        /**< The branch that `?branch=` names, else main. */
    bool has_pass;             /**< It is a game's, and reads a branch that is lent to that game. */
    bool may_have_lost_rights; /**< Its rights may have changed while its body arrived. */
    bool holds_file_mutex;     /**< The handler has locked the mutex of the file that it writes. */
    bool is_on_worker;
    bool needs_worker; /**< A handler of BL_POOL_NONE sets it in place of a reply, to be run again on a worker. */
    bl_holding holding;
    bl_manifest *manifest; /**< It has the bytes of the reply. May be NULL. */
    bl_body body;
    const char *changed; /**< The work of bl_request_transact() sets it, to have editors sent `changed` with this. */
    bl_reply reply;
};

/* request.c */

void bl_request_free(bl_request *request);

const char *bl_request_header(const bl_request *request, const char *name);

/** A parameter of the query, decoded, or NULL. */
const char *bl_request_query(bl_request *request, const char *name);

/** True when the query has `name=true`. */
bool bl_request_asks_for(bl_request *request, const char *name);

/** The request's read of the store, which starts on first use. */
bl_db *bl_request_db(bl_request *request);

/** Ends that read, as a handler must before it writes or computes. Returns false, having replied, when it failed. */
bool bl_request_end_read(bl_request *request);

typedef bool (*bl_request_work)(bl_request *request, bl_db *db, void *context);

/**
 * Ends the request's read and runs `work` on the writer. `work` makes the reply, which a failure of the store then
 * replaces. Returns true when what it did was kept.
 */
bool bl_request_transact(bl_request *request, bl_request_work work, void *context);

/** Replies with 400 and returns false for a path that no project can have. */
bool bl_request_check_path(bl_request *request, const char *path);

/* logging.c */

/** The client's address, also behind a proxy; or NULL. */
const char *bl_request_address(bl_request *request);

/** Adds to the audit log, in the write `db` that does the thing. `project` may be NULL. */
void bl_request_audit(bl_request *request, bl_db *db, const char *action, const char *project, const char *format, ...)
    BL_PRINTF(5, 6);

/** Counts a request whose reply is made, and logs it if asked to. `started` is from bl_nanoseconds(). */
void bl_request_record(bl_request *request, int64_t started);

/* media_types.c */

/** The media type that a path's extension implies. */
const char *bl_media_type(const char *path);

/* states.c */

/** Finds a branch of the request's project, in `db`. Returns false, having replied, when there is none. */
bool bl_request_find_branch(bl_request *request, bl_db *db, const char *name, bl_project *branch);

/** Makes `request->project` the branch that it names. Returns false, having replied, unless the caller may read that.
 */
bool bl_request_enter_branch(bl_request *request);

/** Returns false, having replied, for a commit that can no longer be read. */
bool bl_request_check_unpruned(bl_request *request, bl_db *db, int64_t seq);

/** Returns false, having replied, when `?known=` names a commit that the project does not have. */
bool bl_request_check_known(bl_request *request);

/** The state of the project that `?at=` names, or the head. Returns false, having replied, when there is none that the
 * caller may read. */
bool bl_request_state(bl_request *request, bl_project_state *state);

/** The same for a seq, a release, a channel or "head". NULL means the caller's own channel. */
bool bl_request_find_state(bl_request *request, const char *name, bl_project_state *state);

/** A field that is a seq or a name, as text; NULL when it is missing. Reports any other value. */
const char *bl_read_state_name(bl_reader *reader, const bl_json_value *value);

/* body.c. Those that return false have replied. */

/** False when the request's head says that the body is a part of the content, or the content in a wrapping. */
bool bl_body_is_plain(bl_request *request);
bool bl_body_fits(bl_request *request, size_t size);
/** Where to run the request, once its body is in. */
bl_pool bl_body_pool(const bl_request *request);
bool bl_body_add(bl_request *request, const char *bytes, size_t size);
/** The body, hashed. Call it once. */
bl_content bl_body_content(bl_request *request);
/** Brings the whole body into `request->body.bytes`. */
bool bl_body_load(bl_request *request);
bool bl_body_read_json(bl_request *request, bl_json *json);
/** Reads the body as one object of `shape`, refusing any key that is not in it. */
bool bl_body_read(bl_request *request, bl_reader *reader, const bl_shape *shape, void *out);
/** Replies with the reader's diagnostics if it has errors, and returns false then. */
bool bl_body_is_valid(bl_request *request, const bl_reader *reader);
void bl_body_free(bl_body *body);
/** Writes to a descriptor. Leaves the cause of a failure in errno, and does not reply. */
bool bl_write_all(int file, const char *bytes, size_t size);

/* reply.c */

void bl_reply_header(bl_request *request, const char *name, const char *value);

/** Starts a JSON reply, dropping any earlier one, and returns the buffer to write it into. */
bl_buffer *bl_reply_json(bl_request *request, int status);

/** Replies with a problem (RFC 9457). Returns false, so that a check can end with it. */
bool bl_reply_problem(bl_request *request, int status, const char *code, const char *format, ...) BL_PRINTF(4, 5);

/** Opens the problem that was just made for more members. Close it again with bl_write_object_end(). */
bl_buffer *bl_problem_extend(bl_request *request);

/** Replies with a problem that carries the diagnostics of `json`, and the first error as its detail. */
bool bl_reply_diagnostics(bl_request *request, int status, const char *code, bl_json *json);

bool bl_reply_fault(bl_request *request, const bl_store_fault *fault);
bool bl_reply_no_memory(bl_request *request);

/* ranges.c */

/** Narrows a 200, whose body is `text` or a blob, to what the request's `Range` asks for. */
void bl_reply_range(bl_request *request, const char *etag);

/* pages.c */

/** One page of a list. */
typedef struct bl_page {
    bl_request *request;
    bl_buffer *out;
    const char *from; /**< The key of its first item, from `?cursor=`; "" for the first page. */
    int64_t room;
    const char *next;
} bl_page;

/** Starts `{"items": [`. With `is_whole`, a page has no limit unless one is asked for. */
bool bl_page_start(bl_request *request, bl_page *page, bool is_whole);

/** Call it before writing each item. Returns false when the page is full, and `key` then starts the next. */
bool bl_page_admit(bl_page *page, const char *key);
bool bl_page_admit_number(bl_page *page, int64_t key);

/** A cursor whose key is a number. Returns false, having replied, when it is not. */
bool bl_page_from_number(bl_page *page, int64_t fallback, int64_t *number);

/** Ends the list, and leaves the reply's object open. */
void bl_page_end(bl_page *page);

#endif
