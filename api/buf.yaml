version: v2
modules:
  - path: src/main/proto
  # google/api, which .ci/api-imports unpacks from the jar that the build uses.
  - path: target/imports
lint:
  use:
    - STANDARD
    - COMMENTS
  # Google's AIPs ask for unprefixed enum values, and for methods that return the resource itself.
  except:
    - ENUM_VALUE_PREFIX
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use:
    - FILE
