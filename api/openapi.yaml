# Both `paths` and `components.schemas` are in sections, one for each area. Add to an area inside its section, and put
# a new area's section beside its nearest relative, not at the end, so that changes to different areas merge cleanly.
# The API tests check every reply against this file, and fail on a status or a field that it doesn't list.
openapi: 3.1.0
info:
  title: Backlot
  version: "1"
  description: |
    Keeps, checks and serves a game team's weapons, arsenals, animation graphs, plays and model settings.

    Every `GET` also answers `HEAD`. A failure is a `Problem`, and changes nothing. Replies may gain fields, while a
    request with an unknown field is refused. The WebSocket's messages are in `asyncapi.yaml`. Any route may answer 429
    with `Retry-After`: see the response `TooManyRequests`. Any route of a project takes the parameter `Known`, and may
    then answer 412; and `Branch`. Any body with a `Content-Encoding` gets 415.
  license: { name: MIT, identifier: MIT }
servers:
  - url: /
security:
  - token: []
  - session: []
tags:
  - { name: projects, description: Trees of files with a history. }
  - { name: files, description: "Any file by its path, as raw bytes." }
  - { name: documents, description: "The files of one kind, by name." }
  - { name: weapons, description: Questions put to a weapon. }
  - { name: model-settings, description: The models of one file. }
  - { name: plays, description: Questions put to a play. }
  - { name: arsenals, description: Questions put to an arsenal. }
  - { name: data, description: "A game's own JSON files, each with a schema." }
  - { name: graphs, description: Questions put to an animation graph. }
  - { name: recordings, description: "Replays of what a character did, which are also its graph's tests." }
  - { name: games, description: "Running games, and the debugger's questions to them." }
  - { name: branches, description: "Lines of history beside main, and merges between them." }
  - { name: proposals, description: "Reviews of branches, and what main and the channels require." }
  - { name: team, description: Drafts and locks. }
  - { name: releases, description: "Fixed lists of revisions, and the channels that games follow." }
  - { name: history, description: Commits and the content that they use. }
  - { name: access, description: Tokens and browser sessions. }
  - { name: people, description: "Accounts, invitations, roles and the audit log." }
  - { name: webhooks, description: Signed calls to other systems. }
  - { name: backup, description: "Backups, the integrity check and pruning." }
  - { name: server, description: "Health, the WebSocket, descriptions and the web page." }

paths:
  # Projects

  /api/v1/projects:
    get:
      operationId: listProjects
      tags: [projects]
      summary: List the projects that the token may use
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of their ids.
          content: { application/json: { schema: { $ref: "#/components/schemas/ProjectPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createProject
      tags: [projects]
      summary: Create a project
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewProject" } } }
      responses:
        "201":
          description: Created.
          headers: { Location: { $ref: "#/components/headers/Location" } }
          content: { application/json: { schema: { $ref: "#/components/schemas/Project" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: getProject
      tags: [projects]
      summary: Read a project's newest seq
      parameters:
        - $ref: "#/components/parameters/Known"
      responses:
        "200":
          description: The project.
          content: { application/json: { schema: { $ref: "#/components/schemas/Project" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "412": { $ref: "#/components/responses/Stale" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/problems:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: listProblems
      tags: [projects]
      summary: List every diagnostic in the project
      parameters:
        - $ref: "#/components/parameters/Prefix"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/ProblemPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # References

  /api/v1/projects/{project}/references/{path}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - { name: path, in: path, required: true, schema: { type: string } }
    get:
      operationId: getReferences
      tags: [files]
      summary: List what uses a file, and what it uses
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: One item for each reference.
          content: { application/json: { schema: { $ref: "#/components/schemas/References" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/rigs/{path}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - { name: path, in: path, required: true, schema: { type: string } }
    get:
      operationId: getRig
      tags: [files]
      summary: List the joints, clips and morph targets of a .gltf, .glb, .vrm or .vrma file
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: What the file holds, under the names that documents use.
          content: { application/json: { schema: { $ref: "#/components/schemas/Rig" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "422":
          description: The file is damaged, in another format or over a limit. The detail says which, and what to do.
          content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/renames:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    post:
      operationId: rename
      tags: [files]
      summary: Rename a file, a folder, a weapon or a posture, and rewrite every reference in the same commit
      parameters:
        - $ref: "#/components/parameters/Force"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Renaming" } } }
      responses:
        "200":
          description: It had that name already.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/import-plan:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    post:
      operationId: planImport
      tags: [files]
      summary: Say which of a folder's files `push` would leave out, and change nothing
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewImport" } } }
      responses:
        "200":
          description: One item for each file, in order. A key that only its content gives away is refused by the commit.
          content: { application/json: { schema: { $ref: "#/components/schemas/ImportPlan" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Files

  /api/v1/projects/{project}/manifest:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: getManifest
      tags: [files]
      summary: List every file with its revision and hash
      description: It is one page, unless `limit` is given.
      parameters:
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Channel"
      responses:
        "200":
          description: In the order of paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/FilePage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/files:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: listFiles
      tags: [files]
      summary: List and search files
      parameters:
        - $ref: "#/components/parameters/Prefix"
        - $ref: "#/components/parameters/Search"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/FilePage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/files/{path}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - name: path
        in: path
        required: true
        description: From the project's root. Its slashes may be sent as they are, or as `%2F`.
        schema: { type: string }
    get:
      operationId: getFile
      tags: [files]
      summary: Read a file, byte for byte as it was written
      parameters:
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/IfNoneMatch"
        - $ref: "#/components/parameters/Channel"
        - { name: Range, in: header, description: One range of bytes., schema: { type: string } }
        - name: If-Range
          in: header
          description: An ETag. If the file has another, it comes whole.
          schema: { type: string }
      responses:
        "200":
          description: The media type follows the extension. Pages and scripts are served as plain text.
          headers: { ETag: { $ref: "#/components/headers/ETag" } }
          content: { "*/*": {} }
        "206":
          description: The range that was asked for.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
            Content-Range: { required: true, schema: { type: string } }
          content: { "*/*": {} }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "416":
          description: The range starts past the end of the file.
          headers: { Content-Range: { required: true, schema: { type: string } } }
          content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: putFile
      tags: [files]
      summary: Create or replace a file
      description: A file of a known kind is checked, and refused if it has an error.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/AllowErrors"
        - $ref: "#/components/parameters/AllowSecret"
        - $ref: "#/components/parameters/AllowUnreadable"
      requestBody:
        required: true
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "201": { $ref: "#/components/responses/Created" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnknownType" }
        "422": { $ref: "#/components/responses/Refused" }
        "428": { $ref: "#/components/responses/NeedsIfMatch" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: patchFile
      tags: [files]
      summary: Change some values of any JSON file, and keep every other byte
      description: With `application/json`, an array is taken as a JSON Patch and an object as a merge patch.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/AllowErrors"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf: [{ $ref: "#/components/schemas/JsonPatch" }, { $ref: "#/components/schemas/MergePatch" }]
          application/json-patch+json: { schema: { $ref: "#/components/schemas/JsonPatch" } }
          application/merge-patch+json: { schema: { $ref: "#/components/schemas/MergePatch" } }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnknownType" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteFile
      tags: [files]
      summary: Delete a file
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Force"
      responses:
        "200":
          description: Deleted. Its history stays.
          content: { application/json: { schema: { $ref: "#/components/schemas/WriteResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "428": { $ref: "#/components/responses/NeedsIfMatch" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Documents

  /api/v1/projects/{project}/{kind}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Kind"
    get:
      operationId: listDocuments
      tags: [documents]
      summary: List and search the documents of a kind
      parameters:
        - $ref: "#/components/parameters/Prefix"
        - $ref: "#/components/parameters/Search"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/DocumentPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createDocument
      tags: [documents]
      summary: Create a document
      parameters:
        - name: name
          in: query
          description: Needed unless there is a `path`, or the document has an id, as a weapon does.
          schema: { type: string }
        - $ref: "#/components/parameters/DocumentPath"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/AllowErrors"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Document" } } }
      responses:
        "201": { $ref: "#/components/responses/Created" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/{kind}/{name}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Kind"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getDocument
      tags: [documents]
      summary: Read a document
      parameters:
        - name: asWritten
          in: query
          description: Keeps comments and whatever else strict JSON lacks.
          schema: { type: boolean }
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The stored bytes. A file that is not strict JSON in UTF-8, or is in a legacy form, is shown converted.
          headers: { ETag: { $ref: "#/components/headers/ETag" } }
          content: { application/json: { schema: { $ref: "#/components/schemas/Document" } } }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: putDocument
      tags: [documents]
      summary: Create or replace a document
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/AllowErrors"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Document" } } }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "201": { $ref: "#/components/responses/Created" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "428": { $ref: "#/components/responses/NeedsIfMatch" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: patchDocument
      tags: [documents]
      summary: Change some values, and keep every other byte
      description: With `application/json`, an array is taken as a JSON Patch and an object as a merge patch.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/AllowErrors"
      requestBody:
        required: true
        content:
          # Generated clients send the first type, and this one fits both forms.
          application/json:
            schema:
              oneOf: [{ $ref: "#/components/schemas/JsonPatch" }, { $ref: "#/components/schemas/MergePatch" }]
          application/json-patch+json: { schema: { $ref: "#/components/schemas/JsonPatch" } }
          application/merge-patch+json: { schema: { $ref: "#/components/schemas/MergePatch" } }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnknownType" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteDocument
      tags: [documents]
      summary: Delete a document
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Force"
      responses:
        "200":
          description: Deleted. Its history stays.
          content: { application/json: { schema: { $ref: "#/components/schemas/WriteResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "428": { $ref: "#/components/responses/NeedsIfMatch" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/unsaved:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    post:
      operationId: tryUnsaved
      tags: [documents]
      summary: Check a document, or call one of its routes, with unsaved files laid over the project
      description: Nothing is stored. The query's parameters go to the call, which fails as it would on a stored document.
      parameters:
        - $ref: "#/components/parameters/At"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Unsaved" } } }
      responses:
        "200":
          description: Also for a document with errors, which is then not called.
          content: { application/json: { schema: { $ref: "#/components/schemas/UnsavedResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/data/{name}/csv:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
      - $ref: "#/components/parameters/Decimal"
    get:
      operationId: exportDataCsv
      tags: [data]
      summary: Give a data file's table as a sheet
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: CSV in UTF-8, with a byte-order mark.
          headers: { ETag: { $ref: "#/components/headers/ETag" } }
          content: { text/csv: {} }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: importDataCsv
      tags: [data]
      summary: Take the values of a sheet that differ
      description: The diagnostics of a refusal give lines and columns of the sheet.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { text/csv: {} }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: replaceDataCsv
      tags: [data]
      summary: Take a sheet's values, and remove each row that it lacks
      description: The diagnostics of a refusal give lines and columns of the sheet.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { text/csv: {} }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/data/{name}/outline:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getDataOutline
      tags: [data]
      summary: Give a data file's schema as an editor needs it, with references and branches folded in
      description: It also answers for a file that breaks its schema.
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The outline.
          content: { application/json: { schema: { $ref: "#/components/schemas/Outline" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/validate/{kind}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Kind"
    post:
      operationId: validateDocument
      tags: [documents]
      summary: Check a document, and store nothing
      parameters:
        - { name: path, in: query, description: The path that it would have., schema: { type: string } }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Document" } } }
      responses:
        "200":
          description: The findings, also when the body is not JSON.
          content: { application/json: { schema: { $ref: "#/components/schemas/Validation" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Weapons

  /api/v1/projects/{project}/weapons/{name}/resolved:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: resolveWeapon
      tags: [weapons]
      summary: Give one posture's joint and transform, with defaults filled in
      parameters:
        - name: posture
          in: query
          description: An id or a name, in any letter case. Without it, the default posture.
          schema: { type: string }
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The posture.
          content: { application/json: { schema: { $ref: "#/components/schemas/ResolvedPosture" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Model settings

  /api/v1/projects/{project}/model-settings/{name}/models:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: listModels
      tags: [model-settings]
      summary: List the models as a game makes them
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - name: limit
          in: query
          description: Models in a page. The default is 1,000, and only the reply limit caps it.
          schema: { type: integer, minimum: 1 }
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The file's models in its order, then those that only the catalogue has.
          content: { application/json: { schema: { $ref: "#/components/schemas/ModelPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/model-settings/{name}/csv:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
      - $ref: "#/components/parameters/Decimal"
      - $ref: "#/components/parameters/Encoding"
    get:
      operationId: exportModelsCsv
      tags: [model-settings]
      summary: Give a sheet with a row for each model
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: CSV in UTF-8, with a byte-order mark.
          headers: { ETag: { $ref: "#/components/headers/ETag" } }
          content: { text/csv: {} }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: importModelsCsv
      tags: [model-settings]
      summary: Take the values of a sheet that differ
      description: The diagnostics of a refusal give lines and columns of the sheet.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { text/csv: {} }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: replaceModelsCsv
      tags: [model-settings]
      summary: Take a sheet's values, and remove each model that has no row
      description: The diagnostics of a refusal give lines and columns of the sheet.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { text/csv: {} }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/model-settings/{name}/models/{id}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
      - { name: id, in: path, required: true, description: A model id., schema: { type: integer } }
    get:
      operationId: getModel
      tags: [model-settings]
      summary: Give every setting of a model, each with its source
      parameters:
        - name: mass
          in: query
          description: The mass that a script passes, which wins unless it is 0.
          schema: { type: number, minimum: 0 }
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The model.
          content: { application/json: { schema: { $ref: "#/components/schemas/Model" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: putModel
      tags: [model-settings]
      summary: Add or replace a model's entry
      description: Every other byte of the file stays. A mistake is stored, with a warning that the model is left out.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ModelEntry" } } }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: patchModel
      tags: [model-settings]
      summary: Change some settings of a model
      description: An object is a merge patch, in which null removes a setting. An array is a JSON Patch of the entry.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf: [{ $ref: "#/components/schemas/JsonPatch" }, { $ref: "#/components/schemas/MergePatch" }]
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteModel
      tags: [model-settings]
      summary: Remove a model's entry
      description: A model of the catalogue then has its estimates.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/model-settings/{name}/defaults:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getModelDefaults
      tags: [model-settings]
      summary: Give what a plain sphere or box starts with
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The settings that need no model.
          content: { application/json: { schema: { $ref: "#/components/schemas/ModelDefaults" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Plays

  /api/v1/projects/{project}/plays/{name}/cues:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getPlayCues
      tags: [plays]
      summary: Give the compiled play and the files to preload
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: All that it takes to perform the play.
          content: { application/json: { schema: { $ref: "#/components/schemas/Performance" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/plays/{name}/state:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getPlayState
      tags: [plays]
      summary: Give the state at one time
      parameters:
        - { name: t, in: query, description: Seconds. The default is 0., schema: { type: number, minimum: 0 } }
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The same as the compiled play gives for that time.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlayState" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/weapons/{name}/placed:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: placeWeapon
      tags: [weapons]
      summary: Give the weapon's and its colliders' transforms on a rig, at a clip's time
      parameters:
        - name: posture
          in: query
          description: An id or a name. Without it, the default posture.
          schema: { type: string }
        - name: rig
          in: query
          description: A model's path or stem. Without it, the weapon's preview rig.
          schema: { type: string }
        - name: clip
          in: query
          description: 'A clip of the rig, or "PATH" or "PATH#NAME". Without it, the rest pose.'
          schema: { type: string }
        - name: time
          in: query
          description: Seconds into the clip. Its last key holds after its end.
          schema: { type: number, minimum: 0 }
        - name: scale
          in: query
          description: The character's. It moves the joint, and doesn't scale the weapon.
          schema: { type: number, exclusiveMinimum: 0 }
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: In the space of the rig's glTF scene, right-handed. A VRM 0.x is not turned round.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlacedWeapon" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/weapons/{name}/postures:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    patch:
      operationId: editPostures
      tags: [weapons]
      summary: Add, duplicate or delete a posture, or make one the default
      description: Through `unsaved` it stores nothing, and its result is the JSON Patch.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PostureAction" } } }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/{kind}/{name}/mend:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Kind"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    patch:
      operationId: mendDocument
      tags: [documents]
      summary: Mend each fault for which the game would refuse the file
      description: For weapons, arsenals, model settings and plays. Through `unsaved` it stores nothing, and its result is the JSON Patch.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/templates/{kind}:
    parameters:
      - $ref: "#/components/parameters/Kind"
    get:
      operationId: listTemplates
      tags: [documents]
      summary: List new documents to start from
      description: Weapons have templates. The list of any other kind is empty.
      parameters:
        - name: name
          in: query
          description: 'What to call it: "Training Sword" gives the id `weapon_training_sword`.'
          schema: { type: string }
        - name: model
          in: query
          description: A weapon's `modelAssetId`.
          schema: { type: string }
      responses:
        "200":
          description: Each `document` is ready to be created.
          content: { application/json: { schema: { $ref: "#/components/schemas/TemplatePage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Arsenals

  /api/v1/projects/{project}/arsenals/{name}/resolved:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: resolveArsenal
      tags: [arsenals]
      summary: Give the slots and each weapon, with defaults and the side file applied
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The arsenal.
          content: { application/json: { schema: { $ref: "#/components/schemas/ResolvedArsenal" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/arsenals/{name}/csv:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
      - $ref: "#/components/parameters/Decimal"
      - $ref: "#/components/parameters/Encoding"
    get:
      operationId: exportArsenalCsv
      tags: [arsenals]
      summary: Give a sheet with a row for each weapon
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: CSV in UTF-8, with a byte-order mark.
          headers: { ETag: { $ref: "#/components/headers/ETag" } }
          content: { text/csv: {} }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: importArsenalCsv
      tags: [arsenals]
      summary: Take the values of a sheet that differ
      description: The diagnostics of a refusal give lines and columns of the sheet.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { text/csv: {} }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: replaceArsenalCsv
      tags: [arsenals]
      summary: Take a sheet's values, and remove each weapon that has no row
      description: The diagnostics of a refusal give lines and columns of the sheet.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { text/csv: {} }
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/arsenals/{name}/upgrades:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: listUpgrades
      tags: [arsenals]
      summary: Give the upgrade tree
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: Each node comes after the one that unlocks it.
          content: { application/json: { schema: { $ref: "#/components/schemas/UpgradeTree" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/arsenals/{name}/weapons/{key}/atlas:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
      - { name: key, in: path, required: true, description: The weapon's key., schema: { type: string } }
    get:
      operationId: getAtlas
      tags: [arsenals]
      summary: Give the pages and regions of a weapon's atlas
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The atlas.
          content: { application/json: { schema: { $ref: "#/components/schemas/Atlas" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/arsenals/{name}/simulate:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    post:
      operationId: simulateArsenal
      tags: [arsenals]
      summary: Run a player's scripted actions
      parameters:
        - $ref: "#/components/parameters/At"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CombatPlan" } } }
      responses:
        "200":
          description: All that happened.
          content: { application/json: { schema: { $ref: "#/components/schemas/CombatResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/arsenals/{name}/balance:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: balanceArsenal
      tags: [arsenals]
      summary: Measure each weapon against a dummy that stands still
      parameters:
        - name: health
          in: query
          description: The dummy's.
          schema: { type: number, exclusiveMinimum: 0, default: 100 }
        - name: distance
          in: query
          description: To the dummy. Without it, where each weapon does the most.
          schema: { type: number, exclusiveMinimum: 0 }
        - name: seed
          in: query
          description: For random speeds and angles.
          schema: { type: integer, minimum: 0 }
        - name: weapon
          in: query
          description: Only the weapon with this key.
          schema: { type: string }
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: A row for each weapon, in the file's order.
          content: { application/json: { schema: { $ref: "#/components/schemas/BalanceReport" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Graphs

  /api/v1/projects/{project}/graphs/{name}/simulate:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    post:
      operationId: simulateGraph
      tags: [graphs]
      summary: Run a graph on scripted inputs
      parameters:
        - $ref: "#/components/parameters/At"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Simulation" } } }
      responses:
        "200":
          description: The frames that a game would stream.
          content: { application/json: { schema: { $ref: "#/components/schemas/SimulationResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }

  /api/v1/projects/{project}/graphs/{name}/spaces:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: listBlendSpaces
      tags: [graphs]
      summary: The triangles of each blend2d node
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: The blend spaces, in the graph's order.
          content: { application/json: { schema: { $ref: "#/components/schemas/BlendSpaces" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Recordings

  /api/v1/projects/{project}/recordings/{name}/frames:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getRecordingFrames
      tags: [recordings]
      summary: Replay a recording
      parameters:
        - $ref: "#/components/parameters/At"
        - { name: first, in: query, description: "The first step wanted.", schema: { type: integer, minimum: 0 } }
        - { name: last, in: query, description: "The last step wanted.", schema: { type: integer, minimum: 0 } }
        - {
            name: pose,
            in: query,
            description: "Adds each frame's pose, from the rig and clips that the project has now.",
            schema: { type: boolean },
          }
        - $ref: "#/components/parameters/ReplayedGraph"
      responses:
        "200":
          description: Those of the steps that it holds.
          content: { application/json: { schema: { $ref: "#/components/schemas/RecordingFrames" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/recordings/{name}/why-not:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: askRecordingWhyNot
      tags: [recordings]
      summary: Ask what blocked a transition or a state in one step
      parameters:
        - $ref: "#/components/parameters/At"
        - { name: step, in: query, description: "The default is the last.", schema: { type: integer, minimum: 0 } }
        - {
            name: to,
            in: query,
            description: "A state's path. Without it, every way out of each current state.",
            schema: { type: string },
          }
        - $ref: "#/components/parameters/ReplayedGraph"
      responses:
        "200":
          description: One answer for each way.
          content: { application/json: { schema: { $ref: "#/components/schemas/WhyNot" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/recordings/{name}/what-if:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: askRecordingWhatIf
      tags: [recordings]
      summary: Replay a recording against its graph as it is now, and name the first frame that differs
      description: |
        For a graph or a recording that is not saved, call this and the other routes of a recording through `unsaved`,
        with the recording as `path` and the unsaved texts among `files`.
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: What differs, if anything.
          content: { application/json: { schema: { $ref: "#/components/schemas/WhatIf" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/recordings/{name}/coverage:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getRecordingCoverage
      tags: [recordings]
      summary: List the states and transitions that a recording uses, and those that it never does
      parameters:
        - $ref: "#/components/parameters/At"
      responses:
        "200":
          description: Of its graph as it is now.
          content: { application/json: { schema: { $ref: "#/components/schemas/Coverage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/recordings/{name}/excerpt:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getRecordingExcerpt
      tags: [recordings]
      summary: Make some of a recording's steps into one that expects what its graph does now
      description: It starts from the state that a replay on `graph` has at its first step.
      parameters:
        - $ref: "#/components/parameters/At"
        - { name: first, in: query, description: "The first step wanted.", schema: { type: integer, minimum: 0 } }
        - { name: last, in: query, description: "The last step wanted.", schema: { type: integer, minimum: 0 } }
        - $ref: "#/components/parameters/ReplayedGraph"
      responses:
        "200":
          description: The text of a `.recording` file.
          content:
            application/json:
              schema: { type: object, required: [text], properties: { text: { type: string } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/recordings/{name}/accepted:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    put:
      operationId: acceptRecording
      tags: [recordings]
      summary: Make a recording expect what its graph does now
      description: Its steps stay as they are. It takes no body.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/Message"
      responses:
        "200": { $ref: "#/components/responses/Changed" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/graphs/{name}/coverage:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Name"
      - $ref: "#/components/parameters/DocumentPath"
    get:
      operationId: getGraphCoverage
      tags: [recordings]
      summary: List the states and transitions that a graph's recordings use, and those that none does
      parameters:
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Captures"
      responses:
        "200":
          description: Over all its recordings.
          content: { application/json: { schema: { $ref: "#/components/schemas/Coverage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/tests:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: runTests
      tags: [recordings]
      summary: Replay every recording against its graph
      parameters:
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Prefix"
        - $ref: "#/components/parameters/Captures"
        - {
            name: graph,
            in: query,
            description: "Only the recordings of the graph at this path.",
            schema: { type: string },
          }
      responses:
        "200":
          description: The results, also when some failed.
          content: { application/json: { schema: { $ref: "#/components/schemas/TestRun" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Games

  /api/v1/projects/{project}/games:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listGames
      tags: [games]
      summary: List the running games and previews, with the revision that each runs or refused
      responses:
        "200":
          description: In the order that they came. It is one page.
          content: { application/json: { schema: { $ref: "#/components/schemas/GamePage" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Game"
    get:
      operationId: getGame
      tags: [games]
      summary: Describe one game
      responses:
        "200":
          description: The game.
          content: { application/json: { schema: { $ref: "#/components/schemas/Game" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}/instances:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Game"
    get:
      operationId: listInstances
      tags: [games]
      summary: List a game's instances
      responses:
        "200":
          description: In the order that they were added. It is one page.
          content: { application/json: { schema: { $ref: "#/components/schemas/InstancePage" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}/why-not:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Game"
    post:
      operationId: askGameWhyNot
      tags: [games]
      summary: Ask what blocked a transition or a state, in a frame that the game still keeps
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GameQuestion" } } }
      responses:
        "200":
          description: The game's answer.
          content: { application/json: { schema: { $ref: "#/components/schemas/GameWhyNot" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}/recording:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Game"
    get:
      operationId: getGameRecording
      tags: [games]
      summary: Get the frames that a game still keeps of an instance, as a recording
      parameters:
        - { name: instance, in: query, required: true, schema: { type: string } }
        - { name: first, in: query, schema: { type: integer, minimum: 0 } }
        - { name: last, in: query, schema: { type: integer, minimum: 0 } }
        - { name: note, in: query, schema: { type: string } }
      responses:
        "200":
          description: The text of a `.recording` file.
          content: { application/json: { schema: { $ref: "#/components/schemas/Document" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: saveGameRecording
      tags: [games]
      summary: Save them as a new file of the project
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GameRecording" } } }
      responses:
        "200":
          description: Nothing had to change.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}/script:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Game"
    post:
      operationId: runGameScript
      tags: [games]
      summary: Run weapon statements in a game
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/GameScript" } } }
      responses:
        "200":
          description: They ran, up to any that failed.
          content: { application/json: { schema: { $ref: "#/components/schemas/ScriptOutcome" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}/branch:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Game"
    put:
      operationId: lendBranch
      tags: [games]
      summary: Give a whole branch to one running game
      description: It follows the branch until this is ended, its connection ends or the branch is deleted.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              {
                type: object,
                additionalProperties: false,
                required: [branch],
                properties: { branch: { type: string } },
              }
      responses:
        "204": { description: "The game has been told. It says `applied` or `rejected` once it has the files." }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: endLoan
      tags: [games]
      summary: Have a game go back to its own branch or channel
      responses:
        "204": { description: It has been told. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/games/{game}/trial:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Game"
    put:
      operationId: tryOnGame
      tags: [games]
      summary: Lay unsaved files over one game's, in place of any tried before
      description: They stay until they are committed or dropped, or the game leaves.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Trial" } } }
      responses:
        "204":
          description: The game runs them.
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: dropTrial
      tags: [games]
      summary: Drop them
      responses:
        "204":
          description: The game runs its channel's files.
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/games/{game}/trial/commit:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - $ref: "#/components/parameters/Game"
    post:
      operationId: commitTrial
      tags: [games]
      summary: Commit the files that a game is trying, and end the trial
      description: A file with no `ifRevision` must be unchanged since it was first tried.
      parameters:
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Message"
      responses:
        "200":
          description: Nothing had to change.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/captures:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listCaptures
      tags: [games]
      summary: List the captures that games have sent
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first, each with the first 1,000 characters of its note.
          content: { application/json: { schema: { $ref: "#/components/schemas/StoredCapturePage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: uploadCapture
      tags: [games]
      summary: Send a capture
      description: It is the one write that a `game` token may make. It changes no file, and may be repeated.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Capture" } } }
      responses:
        "200":
          description: All of it was there already.
          content: { application/json: { schema: { $ref: "#/components/schemas/CaptureReceipt" } } }
        "201":
          description: Stored.
          content: { application/json: { schema: { $ref: "#/components/schemas/CaptureReceipt" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/captures/{id}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: id, in: path, required: true, description: Its id., schema: { type: string } }
    get:
      operationId: getCapture
      tags: [games]
      summary: Read a capture with its whole note
      responses:
        "200":
          description: The capture.
          content: { application/json: { schema: { $ref: "#/components/schemas/StoredCapture" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteCapture
      tags: [games]
      summary: Delete a capture
      parameters:
        - { name: older, in: query, description: Also every older one from its sender., schema: { type: boolean } }
      responses:
        "204": { description: Deleted for good. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/captures/{id}/recording:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: id, in: path, required: true, description: Its id., schema: { type: string } }
    get:
      operationId: getCapturedRecording
      tags: [games]
      summary: Read one character's recording from a capture
      parameters:
        - { name: instance, in: query, required: true, description: The character., schema: { type: string } }
      responses:
        "200":
          description: The recording, as it was sent.
          content: { application/json: { schema: { $ref: "#/components/schemas/Document" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/captures/{id}/keep:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - { name: id, in: path, required: true, description: Its id., schema: { type: string } }
    post:
      operationId: keepCapture
      tags: [games]
      summary: Commit one character's recording as a test
      description: The test has neither the player's note nor the names of their game and character. The capture stays.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/KeptCapture" } } }
      responses:
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "200":
          description: Nothing had to change.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # History

  /api/v1/projects/{project}/commits:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: listCommits
      tags: [history]
      summary: List commits
      parameters:
        - { name: path, in: query, description: Only the changes to this file., schema: { type: string } }
        - name: follow
          in: query
          description: With `path`, also the changes to its side file, and those from before it was renamed.
          schema: { type: boolean }
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createCommit
      tags: [history]
      summary: Change several files, all or none
      parameters:
        - $ref: "#/components/parameters/Force"
        - $ref: "#/components/parameters/Merge"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/AllowErrors"
        - $ref: "#/components/parameters/AllowSecret"
        - $ref: "#/components/parameters/AllowUnreadable"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewCommit" } } }
      responses:
        "200":
          description: Every file was so already, and no commit was made.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/blobs/{sha256}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: sha256, in: path, required: true, schema: { $ref: "#/components/schemas/Sha256" } }
    put:
      operationId: putBlob
      tags: [history]
      summary: Stage content for a commit
      description: Only this project can use it. It is dropped after a day if no commit has.
      parameters:
        - name: path
          in: query
          description: Where it is to go. Only the ending counts. An FBX or BVH file is converted now, so that a commit of many need not wait for them all.
          schema: { type: string }
      requestBody:
        required: true
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "200":
          description: The project had it already.
          content: { application/json: { schema: { $ref: "#/components/schemas/StagedBlob" } } }
        "201":
          description: Staged.
          content: { application/json: { schema: { $ref: "#/components/schemas/StagedBlob" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "415": { $ref: "#/components/responses/UnknownType" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Merges and differences

  /api/v1/projects/{project}/merge:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    post:
      operationId: previewMerge
      tags: [history]
      summary: Merge an edited text with the file as it is now, and store nothing
      parameters:
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MergePreview" } } }
      responses:
        "200":
          description: Also when there are conflicts.
          content: { application/json: { schema: { $ref: "#/components/schemas/MergeResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/diff:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: diff
      tags: [history]
      summary: Say in words what differs between two commits, releases or channels
      parameters:
        - {
            name: from,
            in: query,
            description: "A seq, a release or a channel. The default is the commit before `to`.",
            schema: { type: string },
          }
        - { name: to, in: query, description: The default is `head`., schema: { type: string } }
        - { name: path, in: query, description: Only this file., schema: { type: string } }
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The files that differ, in the order of their paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/DiffPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/restores:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    post:
      operationId: restore
      tags: [history]
      summary: Bring back files as they were, or undo a commit, as a new commit
      parameters:
        - $ref: "#/components/parameters/Force"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Restoring" } } }
      responses:
        "200":
          description: Every file was so already.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Branches

  /api/v1/projects/{project}/branches:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listBranches
      tags: [branches]
      summary: List the branches
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Main, and then the others by name.
          content: { application/json: { schema: { $ref: "#/components/schemas/BranchPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createBranch
      tags: [branches]
      summary: Make a branch
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewBranch" } } }
      responses:
        "201":
          description: Created.
          content: { application/json: { schema: { $ref: "#/components/schemas/Branch" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/branches/{branch}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/BranchName"
    get:
      operationId: getBranch
      tags: [branches]
      summary: Read a branch, and how far it is from main
      responses:
        "200":
          description: With `ahead` and `behind`.
          content: { application/json: { schema: { $ref: "#/components/schemas/Branch" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteBranch
      tags: [branches]
      summary: Delete a branch with its history and its drafts
      parameters:
        - {
            name: force,
            in: query,
            description: Also when it has unmerged changes or drafts.,
            schema: { type: boolean },
          }
      responses:
        "204": { description: Deleted. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/branches/{branch}/changes:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/BranchName"
    get:
      operationId: getBranchChanges
      tags: [branches]
      summary: Say in words what merging the branch would change
      parameters:
        - $ref: "#/components/parameters/Into"
        - $ref: "#/components/parameters/Head"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of paths. `fromRevision` is the ancestor's, and `toRevision` the branch's.
          content: { application/json: { schema: { $ref: "#/components/schemas/BranchChanges" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/branches/{branch}/update:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/BranchName"
    post:
      operationId: updateBranch
      tags: [branches]
      summary: Take main's changes into the branch
      description: In a conflict, `mine` is the branch and `theirs` is main.
      parameters:
        - { name: from, in: query, description: Another branch that it descends from., schema: { type: string } }
        - $ref: "#/components/parameters/Head"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/Force"
        - $ref: "#/components/parameters/AllowErrors"
      responses:
        "200":
          description: There was nothing to merge.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/branches/{branch}/merge:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/BranchName"
    post:
      operationId: mergeBranch
      tags: [branches]
      summary: Merge the branch into main
      description: In a conflict, `mine` is the branch and `theirs` is main. The branch stays, and can be merged again.
      parameters:
        - $ref: "#/components/parameters/Into"
        - $ref: "#/components/parameters/Head"
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
        - $ref: "#/components/parameters/Force"
        - $ref: "#/components/parameters/AllowErrors"
      responses:
        "200":
          description: There was nothing to merge.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Proposals and protection

  /api/v1/projects/{project}/proposals:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listProposals
      tags: [proposals]
      summary: List the proposals
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/ProposalState" } }
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/ProposalPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createProposal
      tags: [proposals]
      summary: Propose to merge a branch into main
      description: A branch has at most one open proposal, which takes in its later commits.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewProposal" } } }
      responses:
        "201":
          description: Opened.
          content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/proposals/{id}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/ProposalId"
    get:
      operationId: getProposal
      tags: [proposals]
      summary: Read a proposal with its approvals
      responses:
        "200":
          description: The proposal.
          content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: changeProposal
      tags: [proposals]
      summary: Reword, close or reopen a proposal
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ProposalChange" } } }
      responses:
        "200":
          description: Changed.
          content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/proposals/{id}/changes:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/ProposalId"
    get:
      operationId: getProposalChanges
      tags: [proposals]
      summary: Say in words what a proposal would change on main, or what a merged one did
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/ProposalChanges" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/proposals/{id}/checks:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/ProposalId"
    get:
      operationId: getProposalChecks
      tags: [proposals]
      summary: Find the problems that a proposal brings, and the recordings that it changes
      responses:
        "200":
          description: What main would have after the merge, and has not now.
          content: { application/json: { schema: { $ref: "#/components/schemas/ProposalChecks" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/proposals/{id}/comments:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/ProposalId"
    get:
      operationId: listComments
      tags: [proposals]
      summary: List a proposal's comments
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommentPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: addComment
      tags: [proposals]
      summary: Comment on a proposal
      description: A viewer may, too.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewComment" } } }
      responses:
        "201":
          description: Added.
          content: { application/json: { schema: { $ref: "#/components/schemas/Comment" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/proposals/{id}/approval:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/ProposalId"
    put:
      operationId: approveProposal
      tags: [proposals]
      summary: Approve a proposal as it is at one commit
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewApproval" } } }
      responses:
        "200":
          description: Approved.
          content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: withdrawApproval
      tags: [proposals]
      summary: Withdraw one's own approval
      responses:
        "200":
          description: Withdrawn, or there was none.
          content: { application/json: { schema: { $ref: "#/components/schemas/Proposal" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/proposals/{id}/merge:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/ProposalId"
    post:
      operationId: mergeProposal
      tags: [proposals]
      summary: Merge a proposal into main
      description: 409 is `unapproved`, `checks-failed`, `merge-conflict`, `nothing-to-merge`, `not-open`, `locked` or `in-use`. Conflicts are settled by updating the branch.
      parameters:
        - $ref: "#/components/parameters/Head"
        - $ref: "#/components/parameters/Force"
      responses:
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/protection:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: getProtection
      tags: [proposals]
      summary: Read what main and the channels require
      responses:
        "200":
          description: In a new project, nothing.
          content: { application/json: { schema: { $ref: "#/components/schemas/Protection" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: setProtection
      tags: [proposals]
      summary: Say what main and the channels require
      description: It replaces all that was required before. What it then refuses gets 403 `protected`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewProtection" } } }
      responses:
        "200":
          description: Stored.
          content: { application/json: { schema: { $ref: "#/components/schemas/Protection" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Drafts and locks

  /api/v1/projects/{project}/drafts:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    get:
      operationId: listDrafts
      tags: [team]
      summary: List the work that is put aside
      parameters:
        - { name: owner, in: query, description: Only those that this person has., schema: { type: string } }
        - { name: path, in: query, description: Only those of this file., schema: { type: string } }
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Oldest first, without their texts.
          content: { application/json: { schema: { $ref: "#/components/schemas/DraftPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createDraft
      tags: [team]
      summary: Put an edit aside, outside history, for oneself or a colleague
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewDraft" } } }
      responses:
        "201":
          description: Kept.
          content: { application/json: { schema: { $ref: "#/components/schemas/Draft" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/drafts/{id}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - { name: id, in: path, required: true, description: Its id., schema: { type: integer } }
    get:
      operationId: getDraft
      tags: [team]
      summary: Read a draft with its text
      responses:
        "200":
          description: The draft.
          content: { application/json: { schema: { $ref: "#/components/schemas/Draft" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: changeDraft
      tags: [team]
      summary: Change a draft, or hand it to a colleague
      description: |
        Only its owner or an administrator may.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/DraftChange" } } }
      responses:
        "200":
          description: Changed.
          content: { application/json: { schema: { $ref: "#/components/schemas/Draft" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteDraft
      tags: [team]
      summary: Drop a draft
      responses:
        "204":
          description: Dropped.
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/drafts/{id}/commit:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
      - { name: id, in: path, required: true, description: Its id., schema: { type: integer } }
    post:
      operationId: commitDraft
      tags: [team]
      summary: Merge a draft into its file, and drop it
      parameters:
        - $ref: "#/components/parameters/Message"
        - $ref: "#/components/parameters/AllowErrors"
        - $ref: "#/components/parameters/Resolve"
        - $ref: "#/components/parameters/Prefer"
      responses:
        "200":
          description: Every file was so already.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "201":
          description: Committed.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommitResult" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/locks:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listLocks
      tags: [team]
      summary: List the locks that have not expired
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of their paths.
          content: { application/json: { schema: { $ref: "#/components/schemas/LockPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/locks/{path}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: path, in: path, required: true, description: From the project's root., schema: { type: string } }
    put:
      operationId: lock
      tags: [team]
      summary: Lock a file, or renew one's own lock
      description: |
        Anyone else's write to the file then gets 409, with the code `locked`.
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/NewLock" } } }
      responses:
        "200":
          description: Renewed.
          content: { application/json: { schema: { $ref: "#/components/schemas/Lock" } } }
        "201":
          description: Locked.
          content: { application/json: { schema: { $ref: "#/components/schemas/Lock" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: unlock
      tags: [team]
      summary: Give up a lock
      parameters:
        - { name: force, in: query, description: Lets an administrator break it., schema: { type: boolean } }
      responses:
        "204":
          description: Unlocked.
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Releases and channels

  /api/v1/projects/{project}/releases:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listReleases
      tags: [releases]
      summary: List releases
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReleasePage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createRelease
      tags: [releases]
      summary: Cut a release or a hotfix
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewRelease" } } }
      responses:
        "200":
          description: With `dryRun`, what it would hold.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReleasePreview" } } }
        "201":
          description: Cut.
          content: { application/json: { schema: { $ref: "#/components/schemas/Release" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/releases/{release}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: release, in: path, required: true, description: A release or a channel., schema: { type: string } }
    get:
      operationId: getRelease
      tags: [releases]
      summary: Read a release
      responses:
        "200":
          description: Its files are at `manifest?at=NAME`.
          content: { application/json: { schema: { $ref: "#/components/schemas/Release" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteRelease
      tags: [releases]
      summary: Delete a release that no channel is at
      responses:
        "204":
          description: Deleted. Its name stays taken.
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/releases/{release}/checks:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: release, in: path, required: true, description: A release or a channel., schema: { type: string } }
    get:
      operationId: checkRelease
      tags: [releases]
      summary: List what would stop its promotion
      responses:
        "200":
          description: Broken references, left-out models and failing recordings.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReleaseChecks" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/releases/{release}/bundle:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: release, in: path, required: true, description: A release or a channel., schema: { type: string } }
    get:
      operationId: getBundle
      tags: [releases]
      summary: Download a release as one file that the link library loads
      responses:
        "200":
          description: The same bytes every time.
          content: { application/octet-stream: {} }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/channels:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listChannels
      tags: [releases]
      summary: List channels
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of their names. `head` is not among them.
          content: { application/json: { schema: { $ref: "#/components/schemas/ChannelPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/channels/{channel}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: channel, in: path, required: true, description: Its name., schema: { type: string } }
    get:
      operationId: getChannel
      tags: [releases]
      summary: Read a channel
      responses:
        "200":
          description: The channel.
          content: { application/json: { schema: { $ref: "#/components/schemas/Channel" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    put:
      operationId: promote
      tags: [releases]
      summary: Point a channel at a release
      description: |
        Games on the channel follow at once. A release that fails its checks gets 409, with the code `checks-failed`
        and `diagnostics`.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Promotion" } } }
      responses:
        "200":
          description: Moved, or there already.
          content: { application/json: { schema: { $ref: "#/components/schemas/Channel" } } }
        "201":
          description: Created.
          content: { application/json: { schema: { $ref: "#/components/schemas/Channel" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteChannel
      tags: [releases]
      summary: Delete a channel
      responses:
        "204":
          description: Deleted. Its games are disconnected.
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/channels/{channel}/moves:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: channel, in: path, required: true, description: Its name., schema: { type: string } }
    get:
      operationId: listChannelMoves
      tags: [releases]
      summary: List where a channel has been
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/ChannelPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  /api/v1/projects/{project}/channels/{channel}/rollback:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: channel, in: path, required: true, description: Its name., schema: { type: string } }
    post:
      operationId: rollBack
      tags: [releases]
      summary: Undo the last promotion that still stands
      parameters:
        - { name: ifRelease, in: query, description: Only if the channel is at this release., schema: { type: string } }
      responses:
        "200":
          description: Moved back. No checks are run.
          content: { application/json: { schema: { $ref: "#/components/schemas/Channel" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "412": { $ref: "#/components/responses/Stale" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Access

  /api/v1/tokens:
    get:
      operationId: listTokens
      tags: [access]
      summary: List tokens, without their secrets
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/TokenPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createToken
      tags: [access]
      summary: Make a token
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewToken" } } }
      responses:
        "201":
          description: Made. This is the only time that its secret is shown.
          content: { application/json: { schema: { $ref: "#/components/schemas/CreatedToken" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/tokens/{id}:
    delete:
      operationId: revokeToken
      tags: [access]
      summary: Revoke a token, with its sessions and live connections
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
      responses:
        "204": { description: Revoked. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/session:
    get:
      operationId: getSession
      tags: [access]
      summary: Say who the token or the cookie stands for
      responses:
        "200":
          description: The caller.
          content: { application/json: { schema: { $ref: "#/components/schemas/Identity" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: signIn
      tags: [access]
      summary: Exchange a token, a password or an invitation for a session cookie
      security: []
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SignIn" } } }
      responses:
        "200":
          description: Signed in, for 30 days.
          headers: { Set-Cookie: { required: true, schema: { type: string } } }
          content: { application/json: { schema: { $ref: "#/components/schemas/Identity" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyAttempts" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: signOut
      tags: [access]
      summary: End the session
      responses:
        "204": { description: Signed out. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/session/invitation:
    post:
      operationId: checkInvitation
      tags: [access]
      summary: Say whether an invitation can still be used, without using it
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              type: object
              required: [invitation]
              properties: { invitation: { type: string, description: From the link. } }
      responses:
        "204": { description: It can. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/login:
    post:
      operationId: logIn
      tags: [access]
      summary: Exchange a password for a token that acts as its person for 90 days
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              type: object
              required: [name, password]
              properties: { name: { type: string }, password: { type: string } }
      responses:
        "201":
          description: Made. This is the only time that its secret is shown.
          content: { application/json: { schema: { $ref: "#/components/schemas/CreatedToken" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyAttempts" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: logOut
      tags: [access]
      summary: Revoke the token that makes this call
      description: 409 unless it is a person's own.
      responses:
        "204": { description: Revoked. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/session/password:
    put:
      operationId: changePassword
      tags: [access]
      summary: Change one's own password, and end one's other sessions
      description: 409 for a caller who did not sign in with a password.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PasswordChange" } } }
      responses:
        "204": { description: Changed. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyAttempts" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/session/tokens:
    get:
      operationId: listOwnTokens
      tags: [access]
      summary: List one's own tokens
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/TokenPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createOwnToken
      tags: [access]
      summary: Make a token that acts as oneself, with at most its role
      description: 409 for a caller who did not sign in with a password.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewToken" } } }
      responses:
        "201":
          description: Made. This is the only time that its secret is shown.
          content: { application/json: { schema: { $ref: "#/components/schemas/CreatedToken" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/session/tokens/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    delete:
      operationId: revokeOwnToken
      tags: [access]
      summary: Revoke one of one's own tokens
      responses:
        "204": { description: Revoked. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/tickets:
    post:
      operationId: createTicket
      tags: [access]
      summary: Make a ticket that opens the WebSocket as the caller
      responses:
        "201":
          description: It works once, within 30 seconds, as `/api/v1/live?ticket=`.
          content: { application/json: { schema: { $ref: "#/components/schemas/Ticket" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # People

  /api/v1/people:
    get:
      operationId: listPeople
      tags: [people]
      summary: List accounts
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of names.
          content: { application/json: { schema: { $ref: "#/components/schemas/PersonPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/people/{name}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    patch:
      operationId: changePerson
      tags: [people]
      summary: Set the role that a person has in every project
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PersonChange" } } }
      responses:
        "200":
          description: Changed.
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: removePerson
      tags: [people]
      summary: Remove an account, with its sessions, tokens and live connections
      responses:
        "204": { description: Removed. Its commits keep its name. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/invitations:
    get:
      operationId: listInvitations
      tags: [people]
      summary: List the invitations that can still be used
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/InvitationPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: invite
      tags: [people]
      summary: Make a link with which one person creates an account, or sets a new password
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewInvitation" } } }
      responses:
        "201":
          description: Made. This is the only time that the link is shown. `POST /api/v1/session` accepts it.
          content: { application/json: { schema: { $ref: "#/components/schemas/Invitation" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/invitations/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    delete:
      operationId: withdrawInvitation
      tags: [people]
      summary: Withdraw an invitation
      responses:
        "204": { description: Withdrawn. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/members:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listMembers
      tags: [people]
      summary: List the people who may use a project
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of names.
          content: { application/json: { schema: { $ref: "#/components/schemas/MemberPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/members/{name}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: name, in: path, required: true, schema: { type: string } }
    put:
      operationId: setMember
      tags: [people]
      summary: Give a person a role in a project
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MemberChange" } } }
      responses:
        "200":
          description: Set.
          content: { application/json: { schema: { $ref: "#/components/schemas/Member" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: removeMember
      tags: [people]
      summary: Take away a person's own role in a project
      responses:
        "204": { description: Their role for every project applies again. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/audit:
    get:
      operationId: listAudit
      tags: [people]
      summary: Read the audit log
      parameters:
        - { name: actor, in: query, description: Only what this name did., schema: { type: string } }
        - { name: project, in: query, description: Only what concerns this project., schema: { type: string } }
        - { name: action, in: query, description: Only actions that start with this., schema: { type: string } }
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/AuditPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Webhooks

  /api/v1/projects/{project}/webhooks:
    parameters:
      - $ref: "#/components/parameters/Project"
    get:
      operationId: listWebhooks
      tags: [webhooks]
      summary: List webhooks, without their secrets
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Oldest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/WebhookPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createWebhook
      tags: [webhooks]
      summary: Add a webhook
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewWebhook" } } }
      responses:
        "201":
          description: Added. This is the only time that its secret is shown.
          content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/webhooks/{id}:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: id, in: path, required: true, schema: { type: integer } }
    patch:
      operationId: changeWebhook
      tags: [webhooks]
      summary: Change, pause or resume a webhook
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WebhookChange" } } }
      responses:
        "200":
          description: Changed.
          content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: removeWebhook
      tags: [webhooks]
      summary: Remove a webhook and its deliveries
      responses:
        "204": { description: Removed. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/webhooks/{id}/deliveries:
    parameters:
      - $ref: "#/components/parameters/Project"
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      operationId: listDeliveries
      tags: [webhooks]
      summary: List the deliveries of the last week
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first.
          content: { application/json: { schema: { $ref: "#/components/schemas/DeliveryPage" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
    post:
      operationId: deliver
      tags: [webhooks]
      summary: Send a ping, or an earlier delivery again
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewDelivery" } } }
      responses:
        "202":
          description: Queued.
          content: { application/json: { schema: { $ref: "#/components/schemas/Delivery" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # Backup

  /api/v1/backup:
    get:
      operationId: getBackup
      tags: [backup]
      summary: Download everything as of one moment, while writes go on
      responses:
        "200": { description: For `backlot restore`., content: { application/octet-stream: {} } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/integrity:
    get:
      operationId: checkIntegrity
      tags: [backup]
      summary: Check the database, and all content against its hash
      responses:
        "200":
          description: Also when there is damage.
          content: { application/json: { schema: { $ref: "#/components/schemas/Integrity" } } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "409": { $ref: "#/components/responses/Conflict" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/projects/{project}/prune:
    parameters:
      - $ref: "#/components/parameters/Project"
      - $ref: "#/components/parameters/Branch"
    post:
      operationId: prune
      tags: [backup]
      summary: Drop old history that no release needs
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Pruning" } } }
      responses:
        "200":
          description: What was dropped or would be.
          content: { application/json: { schema: { $ref: "#/components/schemas/Pruned" } } }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Refused" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }

  # The server

  /api/v1/live:
    get:
      operationId: openLive
      tags: [server]
      summary: Open the WebSocket
      description: The subprotocol `backlot.v1` is optional. The messages are in `asyncapi.yaml`.
      parameters:
        - { name: ticket, in: query, description: In place of a token or a session., schema: { type: string } }
      responses:
        "101": { description: The connection is now a WebSocket. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "426": { $ref: "#/components/responses/NotWebSocket" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenApi
      tags: [server]
      summary: Read this description
      security: []
      responses:
        "200": { description: OpenAPI 3.1., content: { application/yaml: {} } }
  /api/v1/asyncapi.yaml:
    get:
      operationId: getAsyncApi
      tags: [server]
      summary: Read the live protocol's description
      security: []
      responses:
        "200": { description: AsyncAPI 3.0., content: { application/yaml: {} } }
  /api/v1/schemas/{file}:
    get:
      operationId: getSchema
      tags: [server]
      summary: Read a kind's JSON Schema
      security: []
      parameters:
        - { name: file, in: path, required: true, example: weapons.json, schema: { type: string } }
      responses:
        "200":
          description: For text editors.
          content: { application/json: { schema: { type: object, additionalProperties: true } } }
        "404": { $ref: "#/components/responses/NotFound" }
  /metrics:
    get:
      operationId: getMetrics
      tags: [server]
      summary: Read the metrics, in Prometheus's text format
      description: For an administrator, or the token in the server's `BACKLOT_METRICS_TOKEN`, which opens nothing else.
      responses:
        "200": { description: The metrics., content: { text/plain: {} } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooManyRequests" }
        5XX: { $ref: "#/components/responses/Failure" }
  /healthz:
    get:
      operationId: getHealth
      tags: [server]
      summary: Tell whether the server is serving
      security: []
      responses:
        "200":
          description: It is.
          content: { application/json: { schema: { $ref: "#/components/schemas/Health" } } }
  /:
    get:
      operationId: getPage
      tags: [server]
      summary: Read the web page
      security: []
      responses:
        "200": { description: The page., content: { text/html: {} } }
  /assets/{file}:
    get:
      operationId: getAsset
      tags: [server]
      summary: Read a script, a style or a picture of the web page
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: The file., content: { "*/*": {} } }
        "404": { $ref: "#/components/responses/NotFound" }
  /play:
    get:
      operationId: getDemoGame
      tags: [server]
      summary: Read the page of the demo game
      description: It is at `/play/` too.
      security: []
      responses:
        "200": { description: The page., content: { text/html: {} } }
  /play/assets/{file}:
    get:
      operationId: getDemoGameAsset
      tags: [server]
      summary: Read a script, a style or a picture of the demo game
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: The file., content: { "*/*": {} } }
        "404": { $ref: "#/components/responses/NotFound" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }
    session:
      type: apiKey
      in: cookie
      name: backlot_session
      description: Anything but a read also needs an `Origin` that is the server's own.

  parameters:
    Project: { name: project, in: path, required: true, schema: { type: string } }
    Game:
      {
        name: game,
        in: path,
        required: true,
        description: "Its id, or a name that only one game has.",
        schema: { type: string },
      }
    Kind: { name: kind, in: path, required: true, schema: { $ref: "#/components/schemas/Kind" } }
    Name:
      name: name
      in: path
      required: true
      description: The file's stem, or a weapon's `id`.
      schema: { type: string }
    DocumentPath:
      name: path
      in: query
      description: Picks one of several files with the name, or places a new one outside its kind's usual folder.
      schema: { type: string }
    At:
      name: at
      in: query
      description: A `seq`, a release or a channel. The default is `head`. A game's token reads only its own channel.
      schema: { type: [integer, string] }
    Channel:
      name: channel
      in: query
      description: |
        In place of `at`, reads what a game on this channel runs, which is never a revision with errors. A game's token has
        its own channel, whatever this says.
      schema: { type: string }
    Branch:
      name: branch
      in: query
      description: The branch to read or write. The default is `main`. A game's token reads only its own, and with `pass` one that is lent to it.
      schema: { type: string }
    ProposalId: { name: id, in: path, required: true, schema: { type: integer } }
    BranchName: { name: branch, in: path, required: true, description: A slash is `%2F`., schema: { type: string } }
    Into:
      name: into
      in: query
      description: In place of main, another branch that it descends from.
      schema: { type: string }
    Head:
      name: head
      in: query
      description: The `commit` that the changes are taken from. If a newer one is there, the reply is 412 `branch-moved`.
      schema: { $ref: "#/components/schemas/CommitId" }
    Known:
      name: known
      in: query
      description: |
        The `commit` at which the caller last knew the project. If history does not have it, the reply is 412 with the
        code `other-history`. It guards the revision numbers in a request, which a server that was put back uses again.
      schema: { $ref: "#/components/schemas/CommitId" }
    Merge:
      name: merge
      in: query
      description: Merges a stale write three ways. A true clash gets 409, with the code `merge-conflict` and `conflicts`.
      schema: { type: boolean }
    Encoding:
      name: encoding
      in: query
      description: For a sheet that is neither UTF-8 nor UTF-16, such as `windows-1251` or `shift_jis`.
      schema: { type: string }
    Decimal:
      name: decimal
      in: query
      description: The mark before a number's decimals. With `comma`, an export has semicolons between its cells.
      schema: { type: string, enum: [point, comma] }
    Resolve:
      name: resolve
      in: query
      description: Settles conflicts by their ids, as in `ID:mine,ID:theirs`.
      schema: { type: string }
    Prefer:
      name: prefer
      in: query
      description: Settles every clash that `resolve` doesn't name.
      schema: { type: string, enum: [mine, theirs] }
    AllowErrors:
      name: draft
      in: query
      description: Stores a document that has errors, flagged. Games keep the last good revision, and no release takes it.
      schema: { type: boolean }
    AllowSecret:
      name: allowSecret
      in: query
      description: Stores a file that looks like a key or a backup. Every game can then read it.
      schema: { type: boolean }
    AllowUnreadable:
      name: allowUnreadable
      in: query
      description: Replaces a model, a sound, a picture or plain JSON that can be read by one that can't.
      schema: { type: boolean }
    ReplayedGraph:
      name: graph
      in: query
      description: Replays on the graphs that the recording carries, or on its graph as the project has it now.
      schema: { type: string, enum: [recorded, current], default: recorded }
    Captures: { name: captures, in: query, description: Also the recordings of captures., schema: { type: boolean } }
    Prefix: { name: prefix, in: query, description: Only paths that start with this., schema: { type: string } }
    Search:
      name: q
      in: query
      description: Only files that have this in their path or name, in any letter case.
      schema: { type: string }
    Cursor: { name: cursor, in: query, description: The `next` of the page before., schema: { type: string } }
    Limit:
      name: limit
      in: query
      description: Items in a page. The default is 200, and more than 1,000 counts as 1,000.
      schema: { type: integer, minimum: 1 }
    Force:
      name: force
      in: query
      description: Goes ahead although other files would lose one that they use.
      schema: { type: boolean }
    Message: { name: message, in: query, description: The commit's message., schema: { type: string } }
    IfMatch:
      name: If-Match
      in: header
      description: The ETag that was read, or `*` to go ahead anyway. A PUT or DELETE of an existing file needs it.
      schema: { type: string }
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: On a read, an ETag that the caller has. On a PUT, `*` to create only.
      schema: { type: string }

  headers:
    ETag: { required: true, description: Opaque. It changes with the revision., schema: { type: string } }
    Location: { required: true, schema: { type: string } }

  responses:
    Changed:
      description: Stored. The revision is the old one when nothing had to change.
      headers:
        ETag:
          { description: "Left out after a merge, as the caller then lacks what was stored.", schema: { type: string } }
      content: { application/json: { schema: { $ref: "#/components/schemas/WriteResult" } } }
    Created:
      description: Created.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
        Location: { $ref: "#/components/headers/Location" }
      content: { application/json: { schema: { $ref: "#/components/schemas/WriteResult" } } }
    NotModified:
      description: The caller's copy is current.
      headers: { ETag: { $ref: "#/components/headers/ETag" } }
    BadRequest:
      description: The JSON, the patch, a path or a parameter is malformed.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Unauthorized:
      description: There is no token or session, or it is not known.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Forbidden:
      description: The role, the project, the channel or the origin is wrong.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NotFound:
      description: There is no such project, file, commit or name.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Conflict:
      description: The name is taken or ambiguous, paths clash, the file is in use, or the patch doesn't fit the document.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Stale:
      description: The file is not at the revision that the request names, or history lacks the commit `known`.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    TooLarge:
      description: The body is over a limit, which the detail names.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    UnknownType:
      description: The body is compressed or a form, or its media type is neither form of patch.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Refused:
      description: The document or the request has errors, or asks for more work than a limit allows.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NotWebSocket:
      description: The request is not a WebSocket handshake.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NeedsIfMatch:
      description: The file exists, and the request has no If-Match.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    TooManyRequests:
      description: Any route answers so with 429 when an address is over the server's `max-request-rate`, or a budget of memory is spent. The request was not acted on.
      headers: { Retry-After: { required: true, description: Seconds., schema: { type: string } } }
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    TooManyAttempts:
      description: There were too many wrong passwords for this name.
      headers: { Retry-After: { required: true, description: Seconds., schema: { type: string } } }
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Failure:
      description: The store failed (500), the server is stopping, full or out of memory (503), or its disk is full (507).
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }

  schemas:
    # Common

    Outline:
      type: object
      required: [schema, rows, key, nodes, links]
      properties:
        schema: { type: [string, "null"], description: The schema's path. }
        rows: { type: [string, "null"], description: "The JSON Pointer to the file's table, if it has one." }
        key: { type: [string, "null"], description: "For a list of rows, the field that each is known by." }
        root: { type: integer, description: "An index in `nodes`, as are `row` and those below." }
        row: { type: integer }
        nodes: { type: array, items: { $ref: "#/components/schemas/OutlineNode" } }
        links:
          type: array
          items:
            type: object
            required: [to, keys]
            properties:
              to: { enum: [file, weapon, graph, row] }
              table: { type: string, description: The path of the file with the rows. }
              keys: { type: array, items: { type: string } }
    OutlineNode:
      type: object
      required: [types, choices, properties]
      properties:
        types: { type: array, items: { enum: [object, array, string, number, integer, boolean, "null"] } }
        title: { type: string }
        description: { type: string }
        default: {}
        choices: { type: array, items: {} }
        minimum: { type: number }
        maximum: { type: number }
        exclusiveMinimum: { type: number }
        exclusiveMaximum: { type: number }
        properties:
          type: array
          items:
            type: object
            required: [key, required]
            properties: { key: { type: string }, required: { type: boolean }, node: { type: integer } }
        items: { type: integer }
        others: { type: integer, description: For the members that `properties` doesn't name. }
        keys: { type: integer }
        link: { type: integer, description: An index in `links`. }
    Kind:
      { type: string, enum: [weapons, graphs, plays, model-settings, arsenals, recordings, settings, schemas, data] }
    Seq: { type: integer, minimum: 0, description: A commit's number in its project. 0 is before the first. }
    CommitId:
      type: string
      description: Names a commit and all the history before it. It outlives pruning, and a backup and its restoring.
      pattern: "^[0-9]+-[0-9a-f]{16}$"
    Sha256: { type: string, pattern: "^[0-9a-f]{64}$" }
    Time: { type: string, format: date-time }
    Next: { type: [string, "null"], description: The `cursor` of the next page. Null on the last. }
    Vector: { type: array, items: { type: number }, minItems: 3, maxItems: 3 }
    Diagnostic:
      type: object
      required: [severity, code, message, pointer, line, column]
      properties:
        path: { type: string, description: Given wherever the document has one. }
        severity: { type: string, enum: [error, warning, info] }
        code: { type: string }
        message: { type: string }
        pointer: { type: string, format: json-pointer }
        line: { type: integer, minimum: 1 }
        column: { type: integer, minimum: 1, description: In characters. }
        stopsGame:
          { type: boolean, description: "The format's own program would refuse the file. `mend` puts it right." }
    Diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
    Problem:
      description: RFC 9457.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        code: { type: string, description: For programs to tell one cause from another. }
        detail: { type: string, minLength: 1, description: For people. }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        paths: { type: array, items: { type: string }, description: The files that have the name. }
        usedBy: { type: array, items: { type: string }, description: The files that would lose one that they use. }
        conflicts: { type: array, items: { $ref: "#/components/schemas/MergeConflict" } }
        lock: { $ref: "#/components/schemas/Lock" }
        recordings: { type: array, items: { $ref: "#/components/schemas/ChangedRecording" } }

    # Unsaved files

    Unsaved:
      additionalProperties: false
      type: object
      required: [path]
      properties:
        path: { type: string, description: "The document, stored or among `files`." }
        files:
          type: array
          items:
            additionalProperties: false
            type: object
            required: [path, text]
            properties:
              path: { type: string }
              text: { type: string }
              patch: { type: array, items: {}, description: A JSON Patch to apply to the text first. }
        call:
          additionalProperties: false
          type: object
          required: [route]
          properties:
            method: { type: string, enum: [GET, POST, PUT, PATCH, DELETE], description: The default is GET. }
            route: { type: string, description: "What follows the document's name, such as `simulate`." }
            body: {}
            base64: { type: string, description: "In place of `body`, the bytes for a route that takes no JSON." }
    UnsavedResult:
      type: object
      required: [valid, summary, diagnostics, texts]
      properties:
        valid: { type: boolean }
        summary: { type: string }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        texts: { type: object, additionalProperties: { type: string }, description: The patched texts by path. }
        result:
          {
            description: "The route's reply. That of a route which edits is the JSON Patch that it would apply, and CSV is a string.",
          }
        notes: { $ref: "#/components/schemas/Diagnostics", description: What the route remarks about the call's body. }

    # References

    Rig:
      type: object
      required: [format, joints, clips, bounds]
      properties:
        format: { type: string, enum: [gltf, vrm0, vrm1, vrma], description: "A `vrm0` faces -Z, and the others +Z." }
        joints:
          description: A parent comes before its children.
          type: array
          items:
            type: object
            required: [name, parent, node, position]
            properties:
              name: { type: string, description: "Unique. `node_7` for an unnamed node, `Head_1` for a second `Head`." }
              parent: { type: integer, minimum: -1, description: "An index into `joints`, or -1 for a root." }
              node: { type: integer, minimum: 0, description: "An index into the file's `nodes`." }
              position: { $ref: "#/components/schemas/RigPoint" }
        clips:
          description: In the order of the file's `animations`.
          type: array
          items:
            type: object
            required: [name, length]
            properties:
              name: { type: string, description: "Unique. `animation_0` for an unnamed clip." }
              length: { type: number, minimum: 0, description: Seconds from 0 to its last key. }
              start: { type: number, minimum: 0, description: The time of its first key. Left out when that is 0. }
        bounds:
          description: A box around the meshes, or with none around the joints.
          type: object
          required: [min, max]
          properties:
            min: { $ref: "#/components/schemas/RigPoint" }
            max: { $ref: "#/components/schemas/RigPoint" }
        humanoid:
          description: The name of each bone's joint, by the bone's name in VRM 1.0.
          type: object
          additionalProperties: { type: string }
        humanoidFound:
          description: >-
            The bones that were found in the file itself, where that differs from `humanoid`: the side file corrects
            them, or they make no whole body.
          type: object
          additionalProperties: { type: string }
        humanoidProblem: { type: string, description: Why the map in the side file is not used. }
        morphTargets:
          type: array
          items:
            type: object
            required: [name, node, index]
            properties:
              name: { type: string, description: Unique. }
              node: { type: integer, minimum: 0, description: The node that has the mesh. }
              index: { type: integer, minimum: 0, description: Among that mesh's targets. }
        expressions:
          type: array
          items:
            type: object
            required: [name, isBinary, binds]
            properties:
              name: { type: string, description: A preset has its name in VRM 1.0. }
              isBinary: { type: boolean, description: "A weight above 0.5 counts as 1, and any other as 0." }
              node: { type: integer, minimum: 0, description: "In a VRMA, the node whose x is the weight." }
              binds:
                type: array
                items:
                  type: object
                  required: [morphTarget, weight]
                  properties:
                    morphTarget: { type: string }
                    weight: { type: number }
    RigPoint:
      description: "x, y and z at rest, in the space of the glTF scene."
      type: array
      items: { type: number }
      minItems: 3
      maxItems: 3
    References:
      type: object
      required: [usedBy, uses]
      properties:
        usedBy: { type: array, items: { $ref: "#/components/schemas/Reference" } }
        uses: { type: array, items: { $ref: "#/components/schemas/Reference" } }
    Reference:
      type: object
      required: [path, pointer]
      properties:
        path: { type: string, description: The other file. }
        pointer: { type: string, description: To the value in the file that refers. }
    Renaming:
      additionalProperties: false
      type: object
      required: [path, to]
      properties:
        path: { type: string, description: A file or a folder. }
        pointer:
          {
            type: string,
            description: "A name inside that file, such as `/id` or `/postures/1/id`, to change instead.",
          }
        to: { type: string, description: "The new path, or with `pointer` the new name." }
        message: { type: string }

    # Projects

    NewProject:
      additionalProperties: false
      type: object
      required: [id]
      properties:
        id: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$" }
    Project:
      type: object
      required: [id, seq, created]
      properties:
        role: { $ref: "#/components/schemas/Role", description: The caller's. }
        oldest: { $ref: "#/components/schemas/Seq", description: "Once history is pruned, the oldest commit to read." }
        id: { type: string }
        seq: { $ref: "#/components/schemas/Seq" }
        created: { $ref: "#/components/schemas/Time" }
    ProjectPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Project" } }
        next: { $ref: "#/components/schemas/Next" }
    ProblemPage:
      type: object
      required: [items, next, seq]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
        next: { $ref: "#/components/schemas/Next" }
        seq: { $ref: "#/components/schemas/Seq" }

    # Files

    FileEntry:
      type: object
      required: [path, revision, sha256, size, kind]
      properties:
        path: { type: string }
        revision: { $ref: "#/components/schemas/Seq" }
        sha256: { $ref: "#/components/schemas/Sha256" }
        size: { type: integer, minimum: 0 }
        kind: { oneOf: [{ $ref: "#/components/schemas/Kind" }, { type: "null" }] }
        name: { type: string, description: Given with a kind. }
        summary: { type: string, description: Given with a kind. }
        draft: { type: boolean, description: Given for a revision that was stored with errors. }
    FilePage:
      type: object
      required: [items, next, seq, commit, epoch]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/FileEntry" } }
        next: { $ref: "#/components/schemas/Next" }
        seq: { $ref: "#/components/schemas/Seq" }
        commit: { $ref: "#/components/schemas/CommitId" }
        epoch: { type: string, description: Changes when a backup is restored. }
        release: { type: string, description: Given when it is that of a release. }
    WriteResult:
      type: object
      required: [path, revision, diagnostics]
      properties:
        path: { type: string }
        revision: { $ref: "#/components/schemas/Seq" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        draft: { type: boolean, description: Given for a revision that was stored with errors. }
        merged:
          {
            type: boolean,
            description: "Given when others' edits were merged in. No ETag comes then, so read the file again.",
          }

    # Documents

    Document:
      description: The file's own JSON. Each kind's fields are in `/api/v1/schemas/KIND.json`.
      type: object
      additionalProperties: true
    DocumentEntry:
      type: object
      required: [path, revision, sha256, size, kind, name, summary]
      properties:
        path: { type: string }
        revision: { $ref: "#/components/schemas/Seq" }
        sha256: { $ref: "#/components/schemas/Sha256" }
        size: { type: integer, minimum: 0 }
        kind: { $ref: "#/components/schemas/Kind" }
        name: { type: string }
        summary: { type: string, examples: [2 postures] }
        draft: { type: boolean, description: Given for a revision that was stored with errors. }
    DocumentPage:
      type: object
      required: [items, next, seq, commit, epoch]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/DocumentEntry" } }
        next: { $ref: "#/components/schemas/Next" }
        seq: { $ref: "#/components/schemas/Seq" }
        commit: { $ref: "#/components/schemas/CommitId" }
        epoch: { type: string, description: Changes when a backup is restored. }
        release: { type: string, description: Given when it is that of a release. }
    JsonPatch:
      description: RFC 6902.
      type: array
      items:
        type: object
        required: [op, path]
        properties:
          op: { type: string, enum: [add, remove, replace, move, copy, test] }
          path: { type: string, format: json-pointer }
          from: { type: string, format: json-pointer }
          value: {}
    MergePatch: { description: RFC 7396., type: object, additionalProperties: true }
    Validation:
      type: object
      required: [valid, summary, diagnostics]
      properties:
        valid: { type: boolean }
        summary: { type: string }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }

    # Weapons

    ResolvedPosture:
      type: object
      required: [posture, attachmentPoint, translation, rotation, scale]
      properties:
        posture: { type: string, description: Its id. }
        attachmentPoint: { type: string, description: Empty for the model's root. }
        model: { type: string, description: "The path of the weapon's model, when the project has it." }
        translation: { $ref: "#/components/schemas/Vector" }
        rotation: { type: array, items: { type: number }, minItems: 4, maxItems: 4, description: "x, y, z, w" }
        scale: { $ref: "#/components/schemas/Vector" }

    # Model settings

    ValueSource: { type: string, enum: [script, file, estimate, default] }
    SourcedNumber:
      type: object
      required: [value, source]
      properties:
        value: { type: [number, "null"], description: Null when the shape has no such size or it can't be known. }
        source: { $ref: "#/components/schemas/ValueSource" }
    SourcedText:
      type: object
      required: [value, source]
      properties:
        value: { type: [string, "null"] }
        source: { $ref: "#/components/schemas/ValueSource" }
    SourcedVector:
      type: object
      required: [value, source]
      properties:
        value: { type: [array, "null"], items: { type: number }, minItems: 3, maxItems: 3 }
        source: { $ref: "#/components/schemas/ValueSource" }
    ModelEntry: { description: The settings as `models.json` has them., type: object, additionalProperties: true }
    ModelDefaults:
      type: object
      required:
        [friction, bounce, linear_damping, angular_damping, rolling_friction, buoyancy, drag, sync_error, map_friction]
      properties:
        friction: { $ref: "#/components/schemas/SourcedNumber" }
        bounce: { $ref: "#/components/schemas/SourcedNumber" }
        linear_damping: { $ref: "#/components/schemas/SourcedNumber" }
        angular_damping: { $ref: "#/components/schemas/SourcedNumber" }
        rolling_friction: { $ref: "#/components/schemas/SourcedNumber" }
        buoyancy: { $ref: "#/components/schemas/SourcedNumber" }
        drag: { $ref: "#/components/schemas/SourcedNumber" }
        sync_error: { $ref: "#/components/schemas/SourcedNumber" }
        map_friction: { $ref: "#/components/schemas/SourcedNumber" }
    Model:
      description: >-
        Beside the file's settings it has `map_friction` (that of a contact with the map), `material`, and `volume`
        (the cubic metres that an estimate of its mass weighs).
      type: object
      required:
        [
          id,
          key,
          status,
          name,
          shape,
          radius,
          height,
          axis,
          size,
          offset,
          mass,
          friction,
          bounce,
          linear_damping,
          angular_damping,
          rolling_friction,
          buoyancy,
          drag,
          sync_error,
          map_friction,
          material,
          volume,
          geometry,
        ]
      properties:
        id: { type: integer }
        key: { type: [string, "null"], description: As the file spells it; null unless the model is listed. }
        status:
          type: string
          enum: [listed, unlisted, left-out]
          description: Only the catalogue has an `unlisted` model, and only it counts for one whose entry has a mistake.
        name: { $ref: "#/components/schemas/SourcedText" }
        shape: { $ref: "#/components/schemas/SourcedText" }
        radius: { $ref: "#/components/schemas/SourcedNumber" }
        height: { $ref: "#/components/schemas/SourcedNumber" }
        axis: { $ref: "#/components/schemas/SourcedText" }
        size: { $ref: "#/components/schemas/SourcedVector" }
        offset: { $ref: "#/components/schemas/SourcedVector" }
        mass: { $ref: "#/components/schemas/SourcedNumber" }
        friction: { $ref: "#/components/schemas/SourcedNumber" }
        bounce: { $ref: "#/components/schemas/SourcedNumber" }
        linear_damping: { $ref: "#/components/schemas/SourcedNumber" }
        angular_damping: { $ref: "#/components/schemas/SourcedNumber" }
        rolling_friction: { $ref: "#/components/schemas/SourcedNumber" }
        buoyancy: { $ref: "#/components/schemas/SourcedNumber" }
        drag: { $ref: "#/components/schemas/SourcedNumber" }
        sync_error: { $ref: "#/components/schemas/SourcedNumber" }
        map_friction: { $ref: "#/components/schemas/SourcedNumber" }
        material: { $ref: "#/components/schemas/SourcedText" }
        volume: { $ref: "#/components/schemas/SourcedNumber" }
        geometry: { oneOf: [{ $ref: "#/components/schemas/ModelGeometry" }, { type: "null" }] }
    ModelGeometry:
      description: A model file, or else parts. Its bounds and the model's shape are in the same axes, with no turn between.
      type: object
      required: [file, min, max]
      properties:
        file: { type: [string, "null"], description: Its path in the project. }
        min: { $ref: "#/components/schemas/Vector" }
        max: { $ref: "#/components/schemas/Vector" }
        spheres:
          type: array
          items:
            type: object
            required: [centre, radius, surface]
            properties:
              centre: { $ref: "#/components/schemas/Vector" }
              radius: { type: number }
              surface: { type: string }
        boxes:
          type: array
          items:
            type: object
            required: [min, max, surface]
            properties:
              min: { $ref: "#/components/schemas/Vector" }
              max: { $ref: "#/components/schemas/Vector" }
              surface: { type: string }
        triangles:
          type: array
          items:
            type: object
            required: [a, b, c, surface]
            properties:
              a: { $ref: "#/components/schemas/Vector" }
              b: { $ref: "#/components/schemas/Vector" }
              c: { $ref: "#/components/schemas/Vector" }
              surface: { type: string }
    ModelPage:
      type: object
      required: [items, next, total, leftOut]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Model" } }
        next: { type: [string, "null"] }
        total: { type: integer, description: The models in all pages. }
        leftOut:
          description: The key of every entry with a mistake. One that the catalogue lacks is not among the items.
          type: array
          items: { type: string }

    # Plays. Coordinates are left-handed with Y up; a heading is in degrees, 0 faces +Z and 90 faces +X.

    Track:
      description: >-
        Values over time: straight lines between keys, and constant before the first and after the last. Of two keys
        with one time, the later holds from then on. With no keys, each value is 0.
      type: object
      required: [keys]
      properties:
        names: { type: array, items: { type: string }, description: "Of each value, in a track for a face." }
        keys:
          description: Each is a time and then the values.
          type: array
          items: { type: array, items: { type: number } }
    Performance:
      type: object
      required: [duration, set, files, cues, actors, camera, mouths, motions]
      properties:
        duration: { type: number }
        set: { type: [string, "null"], description: The path of the set. }
        files: { type: array, items: { $ref: "#/components/schemas/PlayFile" }, description: Each once. }
        cues: { type: array, items: { $ref: "#/components/schemas/Cue" }, description: By their start. }
        actors: { type: array, items: { $ref: "#/components/schemas/Performer" } }
        camera:
          description: Null when the play has no camera cue.
          type: [object, "null"]
          required: [start, position, target, fov]
          properties:
            start: { type: number, description: The play has no camera before this time. }
            position: { $ref: "#/components/schemas/Track" }
            target: { $ref: "#/components/schemas/Track" }
            fov: { $ref: "#/components/schemas/Track" }
        mouths:
          description: By the path that a cue's `mouth` gives. Their time starts with that cue.
          type: object
          additionalProperties:
            type: object
            required: [format, vrm, arkit]
            properties:
              format: { type: string, enum: [rhubarb, arkit, audio2face, loudness] }
              vrm: { $ref: "#/components/schemas/Track" }
              arkit: { $ref: "#/components/schemas/Track" }
        motions:
          description: Each gives the x, z and heading of a clip's hips against their rest, over the clip's own time.
          type: array
          items: { $ref: "#/components/schemas/Track" }
    PlayFile:
      type: object
      required: [role, name, path]
      properties:
        role: { type: string, enum: [set, avatar, clip, audio, lipSync, weapon] }
        name: { type: string, description: As it is first written. }
        path: { type: [string, "null"], description: Null when it is missing or can't be used. }
        size: { type: integer }
        length: { type: number, description: Seconds of WAV audio. }
        loudness: { $ref: "#/components/schemas/Track" }
    Cue:
      description: It is in force while `start` ≤ time < `end`. An event that both animates and speaks makes two.
      type: object
      required: [pointer, action, actor, start, duration, end, missing]
      properties:
        pointer: { type: string, description: Of its event or step in the play. }
        action: { type: string, enum: [animate, move, speak, turn, stop, expression, camera, equip] }
        actor: { type: [string, "null"] }
        start: { type: number }
        duration: { type: number, description: "As given, or else the length of its clip or audio." }
        offset: { type: number, description: "The seconds of its clips or its audio that are skipped, if any." }
        end: { type: [number, "null"], description: When it is over or another takes over; null for what lasts. }
        missing: { type: boolean, description: A file that it names is missing or can't be used. }
        clip: { type: string, description: "For `animate`: its main clip, as written." }
        text: { type: [string, "null"], description: For `speak`. }
        audio: { type: [string, "null"], description: "For `speak`: a path." }
        mouth: { type: [string, "null"], description: "For `speak`: a key of `mouths`." }
        expression: { type: string, description: For `expression`. }
        slot: { type: string, description: For `equip`. }
        weapon:
          {
            description: For `equip`; null empties the slot.,
            oneOf: [{ $ref: "#/components/schemas/PlayWeapon" }, { type: "null" }],
          }
    PlayWeapon:
      description: A weapon that the project lacks has only its name.
      type: object
      required: [name]
      properties:
        name: { type: string }
        path: { type: string, description: Of its document. }
        model: { type: [string, "null"], description: The path of its model. }
        posture: { type: string }
        attachmentPoint: { type: string }
        node: { type: [integer, "null"], description: The avatar's glTF node that it hangs on; null for the root. }
        translation: { $ref: "#/components/schemas/Vector" }
        rotation: { type: array, items: { type: number }, minItems: 4, maxItems: 4, description: "x, y, z, w" }
        scale: { $ref: "#/components/schemas/Vector" }
    Performer:
      type: object
      required: [id, pointer, avatar, face, position, heading, clips, expressions]
      properties:
        id: { type: string }
        pointer: { type: string }
        avatar: { type: [string, "null"], description: A path. }
        face: { type: string, enum: [none, vrm, arkit], description: Which of a face's two tracks the avatar shows. }
        position: { $ref: "#/components/schemas/Track" }
        heading: { $ref: "#/components/schemas/Track" }
        clips:
          { type: array, items: { $ref: "#/components/schemas/ClipSpan" }, description: "By layer, then by start." }
        expressions:
          description: A face's weights are the sum of these and of the mouth by name, and at most 1.
          type: array
          items:
            type: object
            required: [vrm, arkit]
            properties:
              vrm: { $ref: "#/components/schemas/Track" }
              arkit: { $ref: "#/components/schemas/Track" }
    ClipSpan:
      description: >-
        A clip shows while `start` ≤ time < `end`. With `played` = time − `start` and `length` = `to` − `from`, it is
        at `from` + (`loops` and `length` > 0 ? `played` mod `length` : min(`played`, `length`)). What the weights of a
        layer leave of 1 goes to the layers before it, or to the rest pose.
      type: object
      required: [pointer, layer, clip, path, animation, start, end, from, to, loops, motion, weight]
      properties:
        pointer: { type: [string, "null"], description: Of its cue; null for the idle clip. }
        layer: { type: string, enum: [BODY, ROOT, FACE] }
        clip: { type: string, description: As written. }
        path: { type: [string, "null"], description: Null when it is missing or can't be used. }
        animation: { type: integer, description: Its index in that file. }
        start: { type: number }
        end: { type: [number, "null"] }
        from: { type: number }
        to: { type: number }
        loops: { type: boolean }
        motion:
          type: [integer, "null"]
          description: >-
            An index into `motions`: root motion that the actor's position and heading carry, or the drift of a loop.
            Draw the hips moved back by that x and z, and then turned back by that heading.
        weight: { $ref: "#/components/schemas/Track" }
    FaceWeights: { type: object, additionalProperties: { type: number }, description: Those above 0. }
    PlayState:
      type: object
      required: [time, duration, actors, camera]
      properties:
        time: { type: number }
        duration: { type: number }
        actors: { type: object, additionalProperties: { $ref: "#/components/schemas/PerformerState" } }
        camera:
          type: [object, "null"]
          required: [position, target, fov]
          properties:
            position: { $ref: "#/components/schemas/Vector" }
            target: { $ref: "#/components/schemas/Vector" }
            fov: { type: number }
    PerformerState:
      type: object
      required: [position, heading, clips, speech, face, weapons]
      properties:
        position: { $ref: "#/components/schemas/Vector" }
        heading: { type: number }
        clips:
          type: array
          items:
            type: object
            required: [clip, path, layer, time, weight]
            properties:
              clip: { type: string, description: As written. }
              path: { type: [string, "null"] }
              layer: { type: string, enum: [BODY, ROOT, FACE] }
              time: { type: number }
              weight: { type: number }
        speech:
          type: [object, "null"]
          required: [text, audio, time]
          properties:
            text: { type: [string, "null"] }
            audio: { type: [string, "null"], description: A path. }
            time: { type: number, description: Seconds into the line. }
        face:
          type: object
          required: [vrm, arkit]
          properties:
            vrm: { $ref: "#/components/schemas/FaceWeights" }
            arkit: { $ref: "#/components/schemas/FaceWeights" }
        weapons:
          { type: object, additionalProperties: { $ref: "#/components/schemas/PlayWeapon" }, description: By slot. }
    PlacedWeapon:
      type: object
      required: [posture, attachmentPoint, model, rig, translation, rotation, scale, matrix, colliders]
      properties:
        posture: { type: string, description: Its id. }
        attachmentPoint: { type: string }
        model: { type: [string, "null"], description: The path of the weapon's model. }
        rig: { type: [string, "null"], description: The path of the rig. }
        fallback: { type: string, description: "Why the weapon is at the root, when it is." }
        rigScale: { type: number, description: "`scale`, or else what the model index gives the rig, or 1." }
        modelTransform:
          type: object
          description: What the model index gives the model, under the posture. The numbers below include it.
          required: [translation, rotation, scale]
          properties:
            translation: { $ref: "#/components/schemas/Vector" }
            rotation: { type: array, items: { type: number }, minItems: 4, maxItems: 4 }
            scale: { $ref: "#/components/schemas/Vector" }
        translation: { $ref: "#/components/schemas/Vector" }
        rotation: { type: array, items: { type: number }, minItems: 4, maxItems: 4, description: "x, y, z, w" }
        scale: { $ref: "#/components/schemas/Vector" }
        matrix: { type: array, items: { type: number }, minItems: 16, maxItems: 16, description: Column by column. }
        colliders: { type: array, items: { $ref: "#/components/schemas/PlacedCollider" } }
    PlacedCollider:
      type: object
      description: A box has `halfExtents`, and a sphere a `radius`.
      required: [name, shape, centre, rotation, matrix]
      properties:
        name: { type: string }
        shape: { enum: [box, sphere] }
        centre: { $ref: "#/components/schemas/Vector" }
        rotation: { type: array, items: { type: number }, minItems: 4, maxItems: 4, description: "x, y, z, w" }
        halfExtents: { $ref: "#/components/schemas/Vector" }
        radius: { type: number }
        matrix: { type: array, items: { type: number }, minItems: 16, maxItems: 16, description: Column by column. }
    PostureAction:
      additionalProperties: false
      type: object
      description: >-
        `add` copies the default posture to the end. `duplicate` puts a copy after the original. `delete` refuses the last
        posture, and passes the default on to the first that is left.
      required: [action]
      properties:
        action: { enum: [add, duplicate, delete, setDefault] }
        posture: { type: string, description: "An id or a name, for all but `add`." }
        index: { type: integer, description: "Its place in the list, from 0, for when several have that id." }
        id: { type: string, description: "For a new posture. Without it, one is made up." }
        name: { type: string, description: The same. }
    TemplatePage:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items:
            type: object
            required: [id, description, document]
            properties:
              id: { type: string }
              description: { type: string }
              document: { $ref: "#/components/schemas/Document" }
        next: { type: "null" }

    # Arsenals

    Point: { type: array, items: { type: number }, minItems: 2, maxItems: 2, description: "x, y" }
    ResolvedArsenal:
      type: object
      required: [slots, weapons]
      properties:
        slots:
          type: array
          items:
            type: object
            required: [name, ammo, reloadSeconds]
            properties:
              name: { type: string }
              ammo: { type: integer, description: When full. }
              reloadSeconds: { type: number }
        weapons: { type: array, items: { $ref: "#/components/schemas/ArsenalWeapon" } }
    ArsenalWeapon:
      type: object
      description: The file's fields with their defaults. Text that it leaves out is left out here.
      required:
        - key
        - damage
        - health
        - weaponSpeed
        - rotationSpeed
        - weaponDuration
        - attackCooldown
        - ammoUse
        - projectiles
        - imageScale
        - staticImageScale
        - attack
        - sounds
      properties:
        key: { type: string }
        name: { type: string }
        description: { type: string }
        type: { type: string }
        slotType: { type: string }
        textureAtlas: { type: string }
        imagePath: { type: string }
        damage: { type: number }
        health: { type: number }
        weaponSpeed: { type: number }
        rotationSpeed: { type: number }
        weaponDuration: { type: number }
        attackCooldown: { type: number }
        imageScale: { type: number }
        staticImageScale: { type: number }
        initialRotationOffset: { type: number }
        imageRotationOffset: { type: number }
        ammoUse: { type: integer }
        projectiles: { type: integer }
        animationType: { type: integer }
        attack: { $ref: "#/components/schemas/AttackRules" }
        atlas: { type: string, description: "The project's path of `textureAtlas`, when it can be used." }
        image: { type: string, description: "The project's path of `imagePath`, when it is there." }
        sounds:
          type: array
          items:
            type: object
            required: [cue, file]
            properties:
              cue: { type: string }
              file: { type: string, description: As it is written. }
              path: { type: string, description: "In the project, when it is there." }
    AttackRules:
      type: object
      description: What holds for the weapon. Each can be set under `weapons.KEY` in the side file.
      required:
        - controller
        - distance
        - angle
        - spread
        - delay
        - stagger
        - sweep
        - rest
        - startSpeed
        - acceleration
        - slowest
        - fastest
        - radius
        - explosionDamage
        - explosionRadius
        - explosionSeconds
        - frameSeconds
        - followsPlayer
        - animation
        - loops
      properties:
        controller:
          type: string
          description: swing, chargedSwing, burst, straight, boomerang, lob, swarm, homing, drop, or a game's own.
        distance: { type: number }
        angle: { type: number }
        spread: { type: number }
        delay: { type: number }
        stagger: { type: number }
        sweep: { type: number }
        rest: { type: number }
        startSpeed: { type: number }
        acceleration: { type: number }
        slowest: { type: number }
        fastest: { type: number }
        radius: { type: number }
        explosionDamage: { type: number }
        explosionRadius: { type: number }
        explosionSeconds: { type: number }
        frameSeconds: { type: number }
        followsPlayer: { type: boolean }
        animation: { type: string }
        loops: { type: boolean }
    UpgradeTree:
      type: object
      required: [upgrades]
      properties:
        upgrades:
          type: array
          items:
            type: object
            required: [weapon, after, cost, depth]
            properties:
              weapon: { type: string }
              after: { type: [string, "null"], description: Null for a weapon that the player starts with. }
              cost: { type: number }
              depth: { type: integer }
    Atlas:
      type: object
      required: [path, pages, regions]
      properties:
        path: { type: string }
        pages:
          type: array
          items:
            type: object
            required: [image, size]
            properties:
              image: { type: string, description: As it is written. }
              path: { type: string, description: "In the project, when it is there." }
              size: { $ref: "#/components/schemas/Point" }
        regions: { type: array, items: { $ref: "#/components/schemas/AtlasRegion" } }
    AtlasRegion:
      type: object
      description: >-
        In pixels. `at` is from the page's top left. `size` is upright, so on the page its two are exchanged when
        `degrees` is 90 or 270. `offset` is from the bottom left of the `original` size.
      required: [name, index, page, at, size, degrees, original, offset]
      properties:
        name: { type: string }
        index: { type: integer, description: Among those of its name; -1 for none. }
        page: { type: integer }
        at: { $ref: "#/components/schemas/Point" }
        size: { $ref: "#/components/schemas/Point" }
        degrees: { type: integer, description: How far anticlockwise it was turned to fit. }
        original: { $ref: "#/components/schemas/Point" }
        offset: { $ref: "#/components/schemas/Point" }
    CombatPlan:
      additionalProperties: false
      type: object
      description: The player starts at the origin with `melee` equipped, at 60 ticks a second. +Y is up.
      required: [ticks]
      properties:
        ticks: { type: integer, minimum: 0 }
        seed: { type: integer, minimum: 0 }
        loadout:
          type: object
          description: A weapon's key for each slot. Without it, the roots of the upgrade tree.
          additionalProperties: { type: [string, "null"] }
        targets:
          type: array
          items:
            additionalProperties: false
            type: object
            required: [at]
            properties:
              id: { type: string, description: "Without it, its index as text." }
              at: { $ref: "#/components/schemas/Point" }
              radius: { type: number, minimum: 0, description: 0.5 without it. }
              health: { type: number, exclusiveMinimum: 0, description: 100 without it. }
        actions: { type: array, items: { $ref: "#/components/schemas/CombatAction" } }
    CombatAction:
      additionalProperties: false
      type: object
      description: "`equip` takes `slot`; `aim` takes `at`, and `attack` may; `move` takes `to`, and may take `ticks`."
      required: [tick, do]
      properties:
        tick: { type: integer, minimum: 0 }
        do: { enum: [equip, attack, reload, move, aim] }
        slot: { type: string }
        at: { $ref: "#/components/schemas/Point" }
        to: { $ref: "#/components/schemas/Point" }
        ticks: { type: integer, minimum: 0, description: How long the move takes. }
    CombatResult:
      type: object
      required: [attacks, hits, explosions, sounds, reloads, states, targets]
      properties:
        attacks: { type: array, items: { $ref: "#/components/schemas/Attack" } }
        hits: { type: array, items: { $ref: "#/components/schemas/Hit" } }
        explosions: { type: array, items: { $ref: "#/components/schemas/Explosion" } }
        sounds: { type: array, items: { $ref: "#/components/schemas/CuedSound" } }
        reloads: { type: array, items: { $ref: "#/components/schemas/Reload" } }
        states: { type: array, items: { $ref: "#/components/schemas/CombatState" } }
        targets:
          type: array
          items:
            type: object
            required: [id, at, radius, health]
            properties:
              id: { type: string }
              at: { $ref: "#/components/schemas/Point" }
              radius: { type: number }
              health: { type: number, description: At the end. }
    CombatRefusal: { enum: [empty, reloading, cooldown, ammo, room] }
    Attack:
      type: object
      required: [tick, weapon, slot, accepted, ammo, entities]
      properties:
        tick: { type: integer }
        weapon: { type: [string, "null"] }
        slot: { type: string }
        accepted: { type: boolean }
        reason: { $ref: "#/components/schemas/CombatRefusal" }
        ammo: { type: integer, description: What the slot has left. }
        entities: { type: array, items: { $ref: "#/components/schemas/AttackEntity" } }
    AttackEntity:
      type: object
      description: Item `i` of each list is at the attack's `tick` + `delay` + `i`.
      required: [sequence, delay, ended, path, rotation]
      properties:
        sequence: { type: integer }
        delay: { type: integer, description: In ticks. }
        ended: { type: boolean, description: False when it outlasts the simulation. }
        path: { type: array, items: { $ref: "#/components/schemas/Point" } }
        rotation: { type: array, items: { type: number }, description: Degrees anticlockwise from +X. }
        frames: { type: array, items: { type: integer }, description: Indices into the `regions` of its atlas. }
        spriteRotation: { type: array, items: { type: number }, description: How far to turn those pictures. }
    Hit:
      type: object
      required: [tick, attack, sequence, weapon, at, target, by, damage, health]
      properties:
        tick: { type: integer }
        attack: { type: integer, description: An index into `attacks`. }
        sequence: { type: integer }
        weapon: { type: string }
        at: { $ref: "#/components/schemas/Point" }
        target: { type: string }
        by: { enum: [contact, explosion] }
        damage: { type: number }
        health: { type: number, description: What the target has left. }
    Explosion:
      type: object
      required: [tick, attack, sequence, weapon, at, damage, radius, seconds]
      properties:
        tick: { type: integer }
        attack: { type: integer, description: An index into `attacks`. }
        sequence: { type: integer }
        weapon: { type: string }
        at: { $ref: "#/components/schemas/Point" }
        damage: { type: number }
        radius: { type: number }
        seconds: { type: number, description: How long to draw the blast growing. }
    CuedSound:
      type: object
      required: [tick, attack, sequence, weapon, at, cue, file]
      properties:
        tick: { type: integer }
        attack: { type: integer, description: An index into `attacks`. }
        sequence: { type: integer }
        weapon: { type: string }
        at: { $ref: "#/components/schemas/Point" }
        cue: { enum: [start, mid, end, hit, explode] }
        loops: { type: boolean, description: It repeats until its entity ends. }
        file: { type: string, description: As it is written. }
        path: { type: string, description: "In the project, when it is there." }
    Reload:
      type: object
      required: [tick, slot, accepted]
      properties:
        tick: { type: integer }
        slot: { type: string }
        accepted: { type: boolean }
        reason: { $ref: "#/components/schemas/CombatRefusal" }
        ends: { type: integer, description: The first tick on which the slot is full. }
    CombatState:
      type: object
      description: One for each tick, after its actions.
      required: [tick, player, cursor, slot, reloading, slots]
      properties:
        tick: { type: integer }
        player: { $ref: "#/components/schemas/Point" }
        cursor: { $ref: "#/components/schemas/Point" }
        slot: { type: string, description: The equipped one. }
        reloading: { type: integer, description: Ticks until the reload ends. }
        slots:
          type: object
          additionalProperties:
            type: object
            required: [ammo, cooldown]
            properties:
              ammo: { type: integer }
              cooldown: { type: integer }
    BalanceReport:
      type: object
      required: [health, weapons]
      properties:
        health: { type: number }
        weapons: { type: array, items: { $ref: "#/components/schemas/WeaponBalance" } }
    WeaponBalance:
      type: object
      required:
        - weapon
        - slot
        - controller
        - distance
        - reach
        - attacksPerMagazine
        - damagePerAttack
        - burstDps
        - sustainedDps
        - timeToKill
      properties:
        weapon: { type: string }
        slot: { type: [string, "null"] }
        controller: { type: string }
        distance: { type: number, description: Where the dummy stood. }
        reach: { type: [number, "null"], description: The farthest that it does damage; null for anywhere. }
        attacksPerMagazine: { type: [integer, "null"], description: Null when it takes no ammo. }
        damagePerAttack: { type: number }
        burstDps: { type: number, description: Damage a second while the ammo lasts. }
        sustainedDps: { type: number, description: The same with reloads. }
        timeToKill: { type: [number, "null"], description: Seconds from the first attack; null beyond two minutes. }

    # Graphs

    InputValues: { type: object, additionalProperties: { type: [number, boolean] } }
    Simulation:
      additionalProperties: false
      type: object
      required: [steps, dt]
      properties:
        steps: { type: integer, minimum: 0 }
        dt: { type: number, description: Seconds a step. }
        seed: { type: integer, minimum: 0 }
        set: { type: [string, integer], description: An animation set's name or index. }
        sets:
          description: Changes of set, each before the update `step`.
          type: array
          items:
            additionalProperties: false
            type: object
            required: [step, set]
            properties:
              step: { type: integer, minimum: 0 }
              set: { type: [string, integer] }
        inputs:
          type: array
          items:
            additionalProperties: false
            type: object
            required: [step, set]
            properties:
              step: { type: integer, minimum: 0 }
              set: { $ref: "#/components/schemas/InputValues" }
        ik:
          type: array
          items:
            additionalProperties: false
            type: object
            required: [chain, target]
            properties:
              chain: { type: string }
              target:
                {
                  description: In the space of the rig's scene.,
                  type: array,
                  items: { type: number },
                  minItems: 3,
                  maxItems: 3,
                }
              weight: { type: number, minimum: 0, maximum: 1, description: 1 unless given. }
              pole:
                description: Where the knee or elbow points. For a foot, the ground's normal.
                type: array
                items: { type: number }
                minItems: 3
                maxItems: 3
              rotation:
                description: "The last joint's rotation: x, y, z, w."
                type: array
                items: { type: number }
                minItems: 4
                maxItems: 4
              step: { type: integer, minimum: 0, description: The first step that has it; 0 unless given. }
        bones: { type: array, items: { type: string }, description: Joints whose positions each frame gives. }
        pose: { type: boolean, description: Each frame gives the whole pose. }
    Pose:
      type: object
      required: [transforms, morphs, motion]
      properties:
        transforms:
          description: "Ten numbers for each of the rig's joints, relative to its parent and after IK: translation, rotation (x, y, z, w), scale."
          type: array
          items: { type: number }
        morphs: { type: array, items: { type: number }, description: A weight for each of the rig's morph targets. }
        motion:
          description: "The step's root motion: x, y, z, then the turn about +Y in radians."
          type: array
          items: { type: number }
    BlendSpaces:
      type: object
      required: [spaces]
      properties:
        spaces:
          type: array
          items:
            type: object
            required: [path, points, triangles, hull]
            properties:
              path: { type: string }
              points:
                description: One for each of the node's animations, in order.
                type: array
                items:
                  type: object
                  required: [x, y]
                  properties:
                    slot: { type: string }
                    node: { type: string, description: "In place of `slot`, the path of a nested node." }
                    x: { type: number }
                    y: { type: number }
              triangles:
                description: Three indices of points each, anticlockwise. Points on a line have none.
                type: array
                items: { type: array, items: { type: integer }, minItems: 3, maxItems: 3 }
              hull:
                description: The outer edges, as two indices each.
                type: array
                items: { type: array, items: { type: integer }, minItems: 2, maxItems: 2 }
    SimulationResult:
      type: object
      required: [frames]
      properties:
        frames: { type: array, items: { $ref: "#/components/schemas/Frame" } }
    Frame:
      type: object
      required: [step, time, inputs, active, events]
      properties:
        step: { type: integer, minimum: 0 }
        time: { type: number }
        inputs: { $ref: "#/components/schemas/InputValues" }
        active: { type: array, items: { $ref: "#/components/schemas/ActiveNode" } }
        events: { type: array, items: { $ref: "#/components/schemas/FiredEvent" } }
        windows: { type: array, items: { $ref: "#/components/schemas/OpenWindow" } }
        curves: { type: object, additionalProperties: { type: number }, description: Every curve of the graph. }
        waiting: { type: array, items: { $ref: "#/components/schemas/WaitingPress" } }
        bones:
          description: Positions in the space of the rig's scene, by joint.
          type: object
          additionalProperties: { type: array, items: { type: number }, minItems: 3, maxItems: 3 }
        pose: { $ref: "#/components/schemas/Pose" }
        graph: { type: integer, description: "In a recording: which of its `graphs` ran at this step." }
        set: { type: [string, integer], description: "In a recording: the animation set's name, or else its index." }
        forced: { type: string, description: "In a recording: the state that a debugger held." }
    ActiveNode:
      type: object
      required: [path, weight, phase, clips]
      properties:
        path: { type: string, description: "Node names joined by `/`, from the root's own." }
        layer: { type: string, description: The path of the layer that it plays in. The base has none. }
        weight:
          { type: number, description: "Its share of the final mix: in a layer, on the bones that the layer changes." }
        phase: { type: number }
        clips:
          type: array
          items:
            type: object
            required: [slot, weight]
            properties:
              slot: { type: string }
              weight: { type: number }
    FiredEvent:
      type: object
      required: [name, path, weight]
      properties:
        name: { type: string }
        path: { type: string }
        weight: { type: number }
        window: { enum: [open, close], description: For an event with an `until`. }
        data: { description: What the graph gives the event. }
    OpenWindow:
      type: object
      required: [name, path]
      properties:
        name: { type: string }
        path: { type: string, description: Of the node that opened it. }
    WaitingPress:
      description: A press of a trigger that no switch has used yet.
      type: object
      required: [name]
      properties:
        name: { type: string }
        seconds: { type: number, description: What is left of its `hold`. }
        path: { type: string, description: "Or else, the state whose exit time it waits for." }

    # Recordings

    RecordingFrames:
      type: object
      required: [first, last, frames]
      properties:
        first: { type: integer, description: "The recording's own first step, whichever were asked for." }
        last: { type: integer, description: Its last. It is below `first` when there is none. }
        weapons:
          description: What the character held. Each item lasts from its `step` to the next for that `slot`.
          type: array
          items:
            type: object
            required: [step, slot]
            properties:
              step: { type: number }
              slot: { type: string }
              weapon: { type: string, description: "With none, the slot is empty." }
              posture: { type: string }
        skeletons:
          description: With `pose`, one for each of the recording's `graphs`. With no rig, its lists are empty.
          type: array
          items:
            type: object
            required: [joints, parents, morphs]
            properties:
              joints: { type: array, items: { type: string }, description: In the order of a pose. }
              parents: { type: array, items: { type: integer }, description: "Each joint's, or -1." }
              morphs: { type: array, items: { type: string } }
        frames: { type: array, items: { $ref: "#/components/schemas/Frame" } }
    WhyNot:
      type: object
      required: [step, answers]
      properties:
        step: { type: integer }
        answers: { type: array, items: { $ref: "#/components/schemas/Answer" } }
    Answer:
      description: One way from a state to another, and what became of it in one step.
      type: object
      required: [from, to, outcome, reason, sentence]
      properties:
        from: { type: [string, "null"], description: A state's path. Null when the machine made no decision. }
        to: { type: string }
        way: { type: string, enum: [interrupt, transition, selectable] }
        transition: { type: integer, description: Its index among the `transitions` of `from`. }
        outcome: { type: string, enum: [taken, blocked, current] }
        reason:
          type: string
          enum:
            [
              taken,
              condition,
              stateCondition,
              exitTime,
              notDone,
              waiting,
              outranked,
              forced,
              notCurrent,
              noWay,
              current,
              inactive,
              started,
            ]
        sentence: { type: string, examples: ["`speed > 2` was false because `speed` was 1.5."] }
        condition: { $ref: "#/components/schemas/ExplainedCondition" }
        stateCondition: { $ref: "#/components/schemas/ExplainedCondition" }
    ExplainedCondition:
      description: A transition's condition, or that of the state that it leads to.
      type: object
      required: [text, value, terms]
      properties:
        text: { type: string }
        value: { type: boolean }
        terms:
          description: Each name, each comparison and each worked-out side of one. Parts come before what they are in.
          type: array
          items:
            type: object
            required: [text, start, end, value, decisive]
            properties:
              text: { type: string }
              start: { type: integer, description: "In characters of the condition, from 0." }
              end: { type: integer }
              value: { type: [number, boolean, "null"], description: Null for what is not finite. }
              decisive: { type: boolean, description: The condition's value rests on it. }
    StepRanges:
      description: The steps that differ. The thousandth range covers all that follow.
      type: array
      items:
        type: object
        required: [first, last]
        properties: { first: { type: integer }, last: { type: integer } }
    FrameDifference:
      description: The first frame that differs.
      type: object
      required: [step, time, sentence, recorded, current]
      properties:
        step: { type: integer }
        time: { type: number }
        sentence: { type: string }
        pose: { const: true, description: "Only the pose differs, somewhere in the span that ends with this step." }
        answers:
          description: When a state came or went, the ways into it on the current graph.
          type: array
          items: { $ref: "#/components/schemas/Answer" }
        recorded: { $ref: "#/components/schemas/Frame" }
        current: { $ref: "#/components/schemas/Frame" }
    WhatIf:
      type: object
      required: [graph, first, last, same, differingSteps, ranges]
      properties:
        graph: { type: string, description: Its path. }
        first: { type: integer }
        last: { type: integer }
        same: { type: boolean }
        differingSteps: { type: integer }
        ranges: { $ref: "#/components/schemas/StepRanges" }
        difference: { $ref: "#/components/schemas/FrameDifference" }
    Coverage:
      type: object
      required: [graph, recordings, steps, states, transitions]
      properties:
        graph: { type: string, description: Its path. }
        recordings: { type: integer }
        steps: { type: integer }
        states:
          type: array
          items:
            type: object
            required: [path, used, entries, steps]
            properties:
              path: { type: string }
              used: { type: boolean }
              entries: { type: integer }
              steps: { type: integer, description: In which its machine decided whether to leave it. }
        transitions:
          type: array
          items:
            type: object
            required: [from, to, transition, used, count]
            properties:
              from: { type: string }
              to: { type: string }
              transition: { type: integer, description: Its index among the `transitions` of `from`. }
              used: { type: boolean }
              count: { type: integer }
    TestRun:
      type: object
      required: [passed, results, coverage]
      properties:
        passed: { type: boolean }
        results:
          description: In the order of paths. One that was run has the fields of its `what-if`.
          type: array
          items:
            type: object
            required: [path, outcome]
            properties:
              path: { type: string }
              note: { type: string }
              outcome: { type: string, enum: [passed, failed, error] }
              sentence: { type: string, description: "What differs, or why it could not be run." }
              graph: { type: string }
              first: { type: integer }
              last: { type: integer }
              same: { type: boolean }
              differingSteps: { type: integer }
              ranges: { $ref: "#/components/schemas/StepRanges" }
              difference: { $ref: "#/components/schemas/FrameDifference" }
        coverage: { type: array, items: { $ref: "#/components/schemas/Coverage" } }

    # Games

    Game:
      type: object
      required: [id, name, channel, features, applied, rejected, instances]
      properties:
        id: { type: string }
        name: { type: string }
        channel: { type: string }
        branch: { type: string, description: Left out for main. }
        lentBy: { type: string, description: Who gave it that branch. }
        features: { type: array, items: { type: string } }
        previewOf: { type: string, description: "For a preview, the id of the editor that started it." }
        applied: { type: [integer, "null"], description: The commit that it runs. }
        rejected:
          description: A later one that it refused.
          type: [object, "null"]
          required: [seq, reason]
          properties: { seq: { $ref: "#/components/schemas/Seq" }, reason: { type: string } }
        trial:
          type: object
          required: [paths, name]
          properties:
            paths: { type: array, items: { type: string } }
            name: { type: string }
            editor: { type: string }
        instances: { type: integer, description: How many it has. }
    GamePage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Game" } }
        next: { $ref: "#/components/schemas/Next" }
    Instance:
      description: The fields of the game's own messages, which asyncapi.yaml describes.
      type: object
      required: [instance, graph, weapons, watchers]
      additionalProperties: true
      properties:
        instance: { type: string }
        graph: { type: string }
        path: { type: string }
        label: { type: string }
        model: { type: string }
        tags: { type: array, items: { type: string } }
        weapons: { type: array, items: { type: object, additionalProperties: true } }
        controls: { type: object, additionalProperties: true }
        watchers:
          type: array
          items:
            { type: object, required: [editor, name], properties: { editor: { type: string }, name: { type: string } } }
    InstancePage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Instance" } }
        next: { $ref: "#/components/schemas/Next" }
    GameQuestion:
      type: object
      required: [instance]
      properties:
        instance: { type: string }
        step: { type: integer, minimum: 0, description: The default is the last. }
        to: { type: string, description: "A state's path. Without it, every way out of each current state." }
    GameWhyNot:
      type: object
      additionalProperties: true
      properties:
        step: { type: integer }
        answers: { type: array, items: { $ref: "#/components/schemas/Answer" } }
    GameRecording:
      type: object
      required: [instance, path]
      properties:
        instance: { type: string }
        path: { type: string, pattern: "\\.recording$" }
        first: { type: integer, minimum: 0 }
        last: { type: integer, minimum: 0 }
        note: { type: string }
    GameScript: { type: object, required: [text], properties: { text: { type: string } } }
    ScriptOutcome:
      type: object
      additionalProperties: true
      properties:
        done: { type: boolean }
        statements: { type: integer, description: How many ran. }
        line: { type: integer }
        column: { type: integer }
        reason: { type: string }
    Trial:
      type: object
      required: [files]
      properties:
        files:
          type: array
          items:
            type: object
            required: [path, text]
            properties:
              path: { type: string }
              text: { type: string }
              ifRevision: { $ref: "#/components/schemas/Seq" }
    Capture:
      description: What `bl_link_capture()` writes to disk. A large capture is several of these with one `id`.
      type: object
      required: [schemaVersion, id, recordings]
      properties:
        schemaVersion: { type: string, examples: ["1.0"] }
        id: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
        note: { type: string }
        recordings:
          type: array
          items:
            type: object
            required: [instance, recording]
            properties: { instance: { type: string }, recording: { $ref: "#/components/schemas/Document" } }
    CaptureReceipt:
      additionalProperties: false
      type: object
      required: [id, added]
      properties:
        id: { type: string }
        added: { type: integer, description: How many of its recordings were new. }
    StoredCapture:
      type: object
      required: [id, note, sender, time, size, recordings]
      properties:
        id: { type: string }
        note: { type: string }
        sender: { type: string, description: The name of the token or the person. }
        time: { $ref: "#/components/schemas/Time" }
        size: { type: integer, description: In bytes. }
        recordings:
          type: array
          items:
            type: object
            required: [instance, graph, game, size]
            properties:
              instance: { type: string }
              graph: { type: [string, "null"], description: Its path in the game. The project may no longer have it. }
              game: { type: [string, "null"] }
              size: { type: integer }
    StoredCapturePage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/StoredCapture" } }
        next: { $ref: "#/components/schemas/Next" }
    KeptCapture:
      additionalProperties: false
      type: object
      required: [instance, path]
      properties:
        instance: { type: string }
        path: { type: string, description: "Of a new `.recording` file." }
        graph: { type: string, description: The path of the graph to test. The default is the recording's own. }
        note: { type: string, description: What the test shows. }

    # History

    Change:
      type: object
      required: [path, kind, op, sha256]
      properties:
        path: { type: string }
        kind: { oneOf: [{ $ref: "#/components/schemas/Kind" }, { type: "null" }] }
        op: { type: string, enum: [put, delete] }
        sha256: { oneOf: [{ $ref: "#/components/schemas/Sha256" }, { type: "null" }] }
        size: { type: integer, minimum: 0, description: In bytes. A deletion has none. }
        draft: { type: boolean, description: Given for a revision that was stored with errors. }
    Commit:
      type: object
      required: [seq, commit, author, time, message, changes, changeCount]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        commit: { $ref: "#/components/schemas/CommitId" }
        author: { type: string, description: The token's name. }
        time: { $ref: "#/components/schemas/Time" }
        message: { type: string }
        changes: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Change" } }
        changeCount: { type: integer, description: May be more than `changes` lists. }
        renamed:
          description: With `follow`, when the commit renamed the file.
          type: object
          required: [from, to]
          properties: { from: { type: string }, to: { type: string } }
    CommitPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Commit" } }
        next: { $ref: "#/components/schemas/Next" }
    NewCommit:
      additionalProperties: false
      type: object
      required: [changes]
      properties:
        message: { type: string }
        changes: { type: array, minItems: 1, items: { $ref: "#/components/schemas/NewChange" } }
    NewChange:
      description: A `put` has either `text` or `sha256`.
      additionalProperties: false
      type: object
      required: [op, path]
      properties:
        op: { type: string, enum: [put, delete] }
        path: { type: string }
        text: { type: string }
        sha256: { $ref: "#/components/schemas/Sha256" }
        ifRevision: { type: integer, minimum: 0, description: The file's revision; 0 when it must not exist. }
        allowSecret: { type: boolean, description: "As the parameter, for this file." }
        allowUnreadable: { type: boolean, description: "As the parameter, for this file." }
    NewImport:
      additionalProperties: false
      type: object
      required: [files]
      properties:
        files:
          type: array
          items:
            description: Give `sha256` for the ignore files and the documents that have been sent, so that they are read.
            additionalProperties: false
            type: object
            required: [path]
            properties:
              path: { type: string }
              sha256: { $ref: "#/components/schemas/Sha256" }
    ImportPlan:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [path, to]
            properties:
              path: { type: string }
              to: { type: string, description: The path as the project spells it. }
              reason: { type: string, description: Given when it should be left out. }
              unused: { type: boolean, description: Git ignores it. Ask again once the documents are sent. }
              allowSecret: { type: boolean, description: "`.backlotignore` names it after a `!`." }
    CommitResult:
      type: object
      required: [seq, commit, changes, diagnostics]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        commit: { $ref: "#/components/schemas/CommitId" }
        changes:
          type: array
          items:
            type: object
            required: [path, revision, changed]
            properties:
              path: { type: string }
              revision: { $ref: "#/components/schemas/Seq" }
              changed: { type: boolean }
              draft: { type: boolean, description: Given for a revision that was stored with errors. }
              merged: { type: boolean, description: "Given when others' edits were merged in, so read the file again." }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    StagedBlob:
      type: object
      required: [sha256, size]
      properties:
        sha256: { $ref: "#/components/schemas/Sha256" }
        size: { type: integer, minimum: 0 }

    # Merges and differences

    MergeConflict:
      description: A value that is missing from `base`, `mine` or `theirs` is not in that version.
      type: object
      required: [id, path, pointer, label, reason, message]
      properties:
        id: { type: string, description: For `resolve`. It changes when either value does. }
        path: { type: string }
        pointer: { type: string, description: "Into `mine`, or into `theirs` when only that has the value." }
        label: { type: string, examples: ["posture ready: rotationZ"] }
        reason:
          type: string
          enum: [changed, deleted, order, invalid, unmergeable]
          description: |
            `invalid` means that the edits together have an error, and `unmergeable` that the file is not JSON. Settling
            either takes one side's whole file. For a whole file that is not JSON, the values are SHA-256 hashes.
        message: { type: string }
        base: {}
        mine: {}
        theirs: {}
    MergePreview:
      additionalProperties: false
      type: object
      required: [path, baseRevision, text]
      properties:
        path: { type: string }
        baseRevision: { type: integer, minimum: 0, description: The revision that was edited; 0 for a new file. }
        text: { type: string }
    MergeResult:
      type: object
      required: [revision, text, conflicts]
      properties:
        revision: { type: integer, description: "Of the file now, which is `theirs`; 0 when it is gone." }
        etag: { type: string, description: For saving `text`. }
        text: { type: [string, "null"], description: It has `theirs` in each open conflict. Null when no file is left. }
        conflicts: { type: array, items: { $ref: "#/components/schemas/MergeConflict" } }
    Difference:
      type: object
      required: [op, pointer, label, text]
      properties:
        op: { type: string, enum: [add, remove, change, reorder] }
        pointer: { type: string, description: "Into the newer text, or for `remove` the older." }
        label: { type: string }
        text: { type: string, examples: ["posture ready: rotationZ 0 → 35"] }
        cosmetic: { type: boolean, description: Given for a position on the canvas. }
        before: {}
        after: {}
    FileDiff:
      type: object
      required: [path, kind, op, fromRevision, toRevision, summary, differences, differenceCount]
      properties:
        path: { type: string }
        kind: { oneOf: [{ $ref: "#/components/schemas/Kind" }, { type: "null" }] }
        op: { type: string, enum: [add, remove, change] }
        fromRevision: { type: integer, description: 0 when it was not there. }
        toRevision: { type: integer }
        summary: { type: string, examples: [2 changes, layout only] }
        differences: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/Difference" } }
        differenceCount: { type: integer, description: May be more than `differences` lists. }
    DiffPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/FileDiff" } }
        next: { $ref: "#/components/schemas/Next" }
    NewBranch:
      additionalProperties: false
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 100, description: "Letters, digits, `_`, `-`, `.` and `/`." }
        from: { type: [integer, string], description: "A branch, a seq, a release or a channel. By default, the head." }
    Branch:
      type: object
      required: [name, seq, commit, from, author, created]
      properties:
        name: { type: string }
        seq: { $ref: "#/components/schemas/Seq" }
        commit: { $ref: "#/components/schemas/CommitId" }
        from: { type: [string, "null"], description: The nearest branch that it descends from. }
        author: { type: [string, "null"] }
        created: { $ref: "#/components/schemas/Time" }
        ahead: { type: integer, description: How many files have changes that main lacks. }
        behind: { type: integer, description: How many files have changes on main that it lacks. }
    BranchPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Branch" } }
        next: { $ref: "#/components/schemas/Next" }
    BranchChanges:
      type: object
      required: [items, next, head, conflicts]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/FileDiff" } }
        next: { $ref: "#/components/schemas/Next" }
        head: { $ref: "#/components/schemas/CommitId" }
        conflicts: { type: array, items: { $ref: "#/components/schemas/MergeConflict" } }
    Restoring:
      description: |
        `at` alone restores the whole project, and with `paths` those files. `paths` alone brings back deleted files.
        A deleted document comes back with its side file.
        `undo` takes back one commit's changes and keeps later ones, by a merge.
      additionalProperties: false
      type: object
      properties:
        at: { type: [integer, string], description: "A seq, a release or a channel." }
        paths: { type: array, items: { type: string } }
        undo: { type: integer, minimum: 1 }
        message: { type: string }

    # Proposals and protection

    ProposalState: { type: string, enum: [open, merged, closed] }
    NewProposal:
      additionalProperties: false
      type: object
      required: [branch, title]
      properties:
        branch: { type: string }
        title: { type: string, description: One line of at most 200 bytes. }
        description: { type: string }
    ProposalChange:
      additionalProperties: false
      type: object
      properties:
        title: { type: string }
        description: { type: string }
        state: { type: string, enum: [open, closed] }
    Proposal:
      type: object
      required:
        [
          id,
          branch,
          title,
          description,
          author,
          created,
          state,
          head,
          approvals,
          withdrawn,
          missingApprovals,
          commentCount,
        ]
      properties:
        id: { type: integer, description: From 1 in each project. }
        branch: { type: string }
        title: { type: string }
        description: { type: string }
        author: { type: string }
        created: { $ref: "#/components/schemas/Time" }
        state: { $ref: "#/components/schemas/ProposalState" }
        head: { $ref: "#/components/schemas/CommitId" }
        approvals: { type: array, items: { $ref: "#/components/schemas/Approval" }, description: Of `head`. }
        withdrawn: { type: array, items: { $ref: "#/components/schemas/Approval" }, description: Of earlier commits. }
        missingApprovals: { type: integer, description: How many more it needs. }
        commentCount: { type: integer }
        endedBy: { type: string }
        ended: { $ref: "#/components/schemas/Time" }
        seq: { type: integer, description: The commit of main that merged it. }
    ProposalPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Proposal" } }
        next: { $ref: "#/components/schemas/Next" }
    NewApproval:
      additionalProperties: false
      type: object
      required: [head]
      properties:
        head: { type: string, description: "The `head` that was reviewed. With a newer one, the reply is 412." }
    Approval:
      type: object
      required: [name, time, head]
      properties:
        name: { type: string }
        time: { $ref: "#/components/schemas/Time" }
        head: { $ref: "#/components/schemas/CommitId" }
    NewComment: { type: object, additionalProperties: false, required: [text], properties: { text: { type: string } } }
    Comment:
      type: object
      required: [id, author, time, text]
      properties:
        id: { type: integer }
        author: { type: string }
        time: { $ref: "#/components/schemas/Time" }
        text: { type: string }
    CommentPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Comment" } }
        next: { $ref: "#/components/schemas/Next" }
    ProposalChanges:
      type: object
      required: [items, next, head, base, conflicts, files]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/FileDiff" } }
        next: { $ref: "#/components/schemas/Next" }
        head: { $ref: "#/components/schemas/CommitId" }
        base: { type: integer, description: The commit of main that it is compared with. }
        conflicts: { type: array, items: { $ref: "#/components/schemas/MergeConflict" } }
        files:
          description: On the first page, each changed file as main would have it.
          type: array
          items: { $ref: "#/components/schemas/ProposedFile" }
    ProposedFile:
      type: object
      required: [path, kind, sha256, size]
      properties:
        path: { type: string }
        kind: { oneOf: [{ $ref: "#/components/schemas/Kind" }, { type: "null" }] }
        sha256: { type: [string, "null"], description: Null when it is deleted. }
        size: { type: integer }
        text: { type: string, description: "Where both sides changed it: their merge, which no commit holds yet." }
    ProposalChecks:
      type: object
      required: [head, base, passed, diagnostics, recordings]
      properties:
        head: { $ref: "#/components/schemas/CommitId" }
        base: { type: integer }
        passed: { type: boolean, description: It brings nothing that would stop a release. }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        recordings: { type: array, items: { $ref: "#/components/schemas/ChangedRecording" } }
    ChangedRecording:
      type: object
      required: [path, outcome, sentence]
      properties:
        path: { type: string }
        outcome:
          description: Only `fails` fails the checks. With `accepted` or `deleted`, the branch has changed the recording too.
          type: string
          enum: [fails, accepted, deleted, still-fails]
        sentence: { type: string, description: Where it first differs. }
    NewProtection:
      additionalProperties: false
      type: object
      properties:
        proposals: { type: boolean, description: Main changes only by the merge of a proposal. }
        approvals: { type: integer, minimum: 0, maximum: 10 }
        checks: { type: boolean, description: A proposal's checks must pass. }
        channels:
          description: For each protected channel, the names of the people and tokens that may move it.
          type: object
          additionalProperties: { type: array, items: { type: string } }
    Protection:
      type: object
      required: [proposals, approvals, checks, channels]
      properties:
        proposals: { type: boolean }
        approvals: { type: integer }
        checks: { type: boolean }
        channels: { type: object, additionalProperties: { type: array, items: { type: string } } }

    # Drafts and locks

    NewDraft:
      additionalProperties: false
      type: object
      required: [path, baseRevision, text]
      properties:
        path: { type: string }
        baseRevision: { type: integer, minimum: 0, description: The revision that was edited; 0 for a new file. }
        text: { type: string, description: It is not checked. }
        side: { $ref: "#/components/schemas/DraftSide" }
        note: { type: string }
        owner: { type: string, description: The default is the caller. }
    DraftChange:
      additionalProperties: false
      type: object
      properties:
        baseRevision: { type: integer, minimum: 0 }
        text: { type: string }
        side: { $ref: "#/components/schemas/DraftSide" }
        note: { type: string }
        owner: { type: string }
    DraftSide:
      description: The edit of the document's side file. Left out of lists.
      additionalProperties: false
      type: object
      required: [baseRevision, text]
      properties:
        baseRevision: { type: integer, minimum: 0 }
        text: { type: string, description: An empty one deletes the file. }
    Draft:
      type: object
      required: [id, path, baseRevision, note, author, owner, time]
      properties:
        id: { type: integer }
        path: { type: string }
        baseRevision: { type: integer }
        text: { type: string, description: Left out of lists. }
        side: { $ref: "#/components/schemas/DraftSide" }
        note: { type: string }
        author: { type: string, description: Who started it. }
        owner: { type: string, description: Who has it now. }
        time: { $ref: "#/components/schemas/Time" }
    DraftPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Draft" } }
        next: { $ref: "#/components/schemas/Next" }
    NewLock:
      additionalProperties: false
      type: object
      properties:
        seconds: { type: number, exclusiveMinimum: 0, maximum: 2592000, description: The default is 8 hours. }
        note: { type: string }
    Lock:
      type: object
      required: [path, owner, own, note, created, expires]
      properties:
        path: { type: string }
        owner: { type: string }
        own: { type: boolean, description: Whether the caller holds it. Two tokens may have one name. }
        note: { type: string }
        created: { $ref: "#/components/schemas/Time" }
        expires: { $ref: "#/components/schemas/Time" }
    LockPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Lock" } }
        next: { $ref: "#/components/schemas/Next" }

    # Releases and channels

    ReleasePreview:
      type: object
      required: [seq, files, leftOut, skippedDrafts]
      properties:
        seq: { $ref: "#/components/schemas/Seq" }
        files:
          type: array
          items:
            type: object
            required: [path, size]
            properties: { path: { type: string }, size: { type: integer } }
        leftOut: { type: array, items: { type: string }, description: "By the `ship` patterns of `backlot.json`." }
        skippedDrafts: { type: array, items: { type: string } }
    NewRelease:
      additionalProperties: false
      type: object
      properties:
        name:
          type: string
          pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
          description: "Needed except in a dry run. Not a whole number, `head` or a channel's."
        dryRun: { type: boolean, description: "Cuts nothing, and says what players would get." }
        at: { type: [integer, string], description: Where the files come from. The default is `head`. }
        base: { type: string, description: "For a hotfix, the release or channel that gives all but `paths`." }
        paths: { type: array, items: { type: string }, description: "One that is not there at `at` is taken out." }
        notes: { type: string }
    Release:
      type: object
      required: [name, seq, base, notes, author, time, fileCount, channels]
      properties:
        name: { type: string }
        seq: { $ref: "#/components/schemas/Seq" }
        base: { type: [string, "null"], description: Of a hotfix. }
        notes: { type: string }
        author: { type: string }
        time: { $ref: "#/components/schemas/Time" }
        fileCount: { type: integer }
        channels: { type: array, items: { type: string }, description: Those that are at it. }
        skippedDrafts:
          type: array
          items: { type: string }
          description: "When it is cut, the files with errors for which it took the last good revision, or nothing."
        leftOutCount:
          { type: integer, description: "When it is cut, how many files the `ship` patterns left out, if any." }
    ReleasePage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Release" } }
        next: { $ref: "#/components/schemas/Next" }
    ReleaseChecks:
      type: object
      required: [passed, diagnostics]
      properties:
        passed: { type: boolean }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    Promotion:
      additionalProperties: false
      type: object
      required: [release]
      properties:
        release: { type: string, description: "A release, or another channel." }
        override: { type: boolean, description: Goes ahead although checks fail. For the project's administrator. }
        ifRelease: { type: string, description: Where the channel must be now. }
    Channel:
      description: A channel as one move left it.
      type: object
      required: [name, release, seq, previous, action, author, time]
      properties:
        name: { type: string }
        release: { type: string }
        seq: { $ref: "#/components/schemas/Seq" }
        previous: { type: [string, "null"], description: The release that a rollback goes to. }
        action: { type: string, enum: [promote, override, rollback] }
        author: { type: string }
        time: { $ref: "#/components/schemas/Time" }
    ChannelPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Channel" } }
        next: { $ref: "#/components/schemas/Next" }

    # Access

    Role: { type: string, enum: [admin, editor, viewer, game] }
    NewToken:
      additionalProperties: false
      type: object
      required: [name, role]
      properties:
        name: { type: string, minLength: 1, maxLength: 64, description: The author of its commits. }
        role: { $ref: "#/components/schemas/Role" }
        project:
          { type: string, description: "The only project that it may use. Needed for a game, and not for an admin." }
        channel:
          { type: string, description: "Needed for a game: the only one that it reads. It must exist, or be `head`." }
        branch: { type: string, description: "For a game on `head`: the only branch that it reads, in place of main." }
        expiresIn: { type: integer, minimum: 1, description: Seconds. Without it the token lasts until it is revoked. }
    Token:
      type: object
      required: [id, name, role, project, created]
      properties:
        id: { type: integer }
        name: { type: string }
        role: { $ref: "#/components/schemas/Role" }
        project: { type: [string, "null"] }
        created: { $ref: "#/components/schemas/Time" }
        expires: { $ref: "#/components/schemas/Time" }
        channel: { type: string }
        branch: { type: string }
        warning: { type: string, description: "What a game's token reads because it names no project or no channel." }
        person: { type: string, description: Whom it acts as. }
    CreatedToken:
      type: object
      required: [id, name, role, project, created, token]
      properties:
        id: { type: integer }
        name: { type: string }
        role: { $ref: "#/components/schemas/Role" }
        project: { type: [string, "null"] }
        created: { $ref: "#/components/schemas/Time" }
        expires: { $ref: "#/components/schemas/Time" }
        channel: { type: string }
        branch: { type: string }
        person: { type: string, description: Whom it acts as. }
        token: { type: string, description: The secret. }
    TokenPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Token" } }
        next: { $ref: "#/components/schemas/Next" }
    SignIn:
      description: Either `token`, or `name` and `password`.
      additionalProperties: false
      type: object
      properties:
        token: { type: string }
        name: { type: string, maxLength: 64 }
        password: { type: string }
        invitation: { type: string, description: "From the link. `name` and `password` are then the new ones." }
    Identity:
      type: object
      required: [name, role]
      properties:
        name: { type: string }
        role:
          {
            oneOf: [{ $ref: "#/components/schemas/Role" }, { type: "null" }],
            description: "For every project. Each `Project` has the role in it.",
          }
        account: { type: boolean, const: true, description: "Given for a person who signed in with a password." }
    PasswordChange:
      additionalProperties: false
      type: object
      required: [current, password]
      properties:
        current: { type: string }
        password: { type: string, minLength: 10, maxLength: 256 }
    Ticket:
      type: object
      required: [ticket, expires]
      properties:
        ticket: { type: string }
        expires: { $ref: "#/components/schemas/Time" }

    # People

    PersonRole: { type: string, enum: [admin, editor, viewer] }
    Person:
      type: object
      required: [name, role, projects, created, lastSignIn]
      properties:
        name: { type: string }
        role:
          { oneOf: [{ $ref: "#/components/schemas/PersonRole" }, { type: "null" }], description: "For every project." }
        projects: { type: object, additionalProperties: { $ref: "#/components/schemas/PersonRole" } }
        created: { $ref: "#/components/schemas/Time" }
        lastSignIn: { $ref: "#/components/schemas/Time" }
    PersonPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Person" } }
        next: { $ref: "#/components/schemas/Next" }
    PersonChange:
      additionalProperties: false
      type: object
      required: [role]
      properties:
        role: { oneOf: [{ $ref: "#/components/schemas/PersonRole" }, { type: "null" }] }
    Member:
      type: object
      required: [name, role, inherited]
      properties:
        name: { type: string }
        role: { $ref: "#/components/schemas/PersonRole" }
        inherited: { type: boolean, description: "It is their role for every project." }
    MemberPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Member" } }
        next: { $ref: "#/components/schemas/Next" }
    MemberChange:
      additionalProperties: false
      type: object
      required: [role]
      properties:
        role: { $ref: "#/components/schemas/PersonRole" }
    NewInvitation:
      description: Either `role`, or `person`.
      additionalProperties: false
      type: object
      properties:
        role: { $ref: "#/components/schemas/PersonRole" }
        project: { type: string, description: "The role is for this project alone." }
        person: { type: string, description: "Whose password the link sets." }
        note: { type: string, maxLength: 64, description: "Such as whom it is for." }
        expiresIn: { type: integer, minimum: 1, description: "Seconds. The default is a week." }
    Invitation:
      type: object
      required: [id, role, project, person, note, author, expires]
      properties:
        id: { type: integer }
        role: { oneOf: [{ $ref: "#/components/schemas/PersonRole" }, { type: "null" }] }
        project: { type: [string, "null"] }
        person: { type: [string, "null"] }
        note: { type: string }
        author: { type: string }
        expires: { $ref: "#/components/schemas/Time" }
        invitation: { type: string, description: "The secret." }
        link:
          { type: string, description: "`/#invitation=SECRET` on this server, with `&name=NAME` for a new password." }
    InvitationPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Invitation" } }
        next: { $ref: "#/components/schemas/Next" }
    AuditEntry:
      type: object
      required: [id, time, actor, address, action, project, detail]
      properties:
        id: { type: integer }
        time: { $ref: "#/components/schemas/Time" }
        actor: { type: string }
        address: { type: [string, "null"] }
        action: { type: string, examples: [token.created] }
        project: { type: [string, "null"] }
        detail: { type: string }
    AuditPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } }
        next: { $ref: "#/components/schemas/Next" }

    # Webhooks

    WebhookEvents:
      {
        type: array,
        minItems: 1,
        items: { type: string, enum: [commit, release, channel, capture, branch, proposal, protection] },
      }
    NewWebhook:
      additionalProperties: false
      type: object
      required: [url]
      properties:
        url: { type: string }
        events: { $ref: "#/components/schemas/WebhookEvents", description: "The default is all." }
        active: { type: boolean }
    WebhookChange:
      additionalProperties: false
      type: object
      properties:
        url: { type: string }
        events: { $ref: "#/components/schemas/WebhookEvents" }
        active: { type: boolean }
    Webhook:
      type: object
      required: [id, url, events, active, created]
      properties:
        id: { type: integer }
        url: { type: string }
        events: { $ref: "#/components/schemas/WebhookEvents" }
        active: { type: boolean }
        created: { $ref: "#/components/schemas/Time" }
        secret: { type: string, description: "For checking signatures." }
    WebhookPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Webhook" } }
        next: { $ref: "#/components/schemas/Next" }
    NewDelivery:
      additionalProperties: false
      type: object
      properties:
        repeat: { type: integer, description: "The id of a delivery to send again. Without it, a ping is sent." }
    Delivery:
      type: object
      required: [id, event, state, attempts, created, nextAttempt, status, error, payload]
      properties:
        id: { type: integer }
        event: { type: string }
        state: { type: string, enum: [pending, delivered, failed] }
        attempts: { type: integer }
        created: { $ref: "#/components/schemas/Time" }
        nextAttempt: { type: [string, "null"], format: date-time }
        status: { type: [integer, "null"], description: "Of the last answer." }
        error: { type: [string, "null"] }
        payload: { type: object, additionalProperties: true }
    DeliveryPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Delivery" } }
        next: { $ref: "#/components/schemas/Next" }

    # Backup

    Integrity:
      type: object
      required: [sound, contents, bytes, faults]
      properties:
        sound: { type: boolean }
        contents: { type: integer, description: "How many were hashed." }
        bytes: { type: integer }
        faults: { type: array, items: { type: string }, description: "The first 100." }
    Pruning:
      description: Either `before`, or `keepDays`.
      additionalProperties: false
      type: object
      properties:
        before: { $ref: "#/components/schemas/Seq", description: "The oldest commit to keep readable." }
        keepDays: { type: integer, minimum: 0 }
        dryRun: { type: boolean }
    Pruned:
      type: object
      required: [oldest, revisions, bytes]
      properties:
        oldest: { $ref: "#/components/schemas/Seq", description: "The oldest commit that can be read." }
        revisions: { type: integer }
        bytes: { type: integer, description: "Of content that nothing else uses." }

    # The server

    Health:
      type: object
      required: [status, version]
      properties:
        status: { type: string, const: ok }
        version: { type: string }
