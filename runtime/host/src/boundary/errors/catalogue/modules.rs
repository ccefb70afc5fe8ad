//! The errors of loading and running modules and tests.

catalogue! {
    ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED: Error "Async loader request never settled";
    ERR_EVAL_ESM_CANNOT_PRINT: Error "--print cannot be used with ESM input";
    ERR_IMPORT_ATTRIBUTE_MISSING: TypeError r#"Module "{url}" needs an import attribute of "type: json""#;
    ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE: TypeError r#"Module "{url}" is not of type "json""#;
    ERR_IMPORT_ATTRIBUTE_UNSUPPORTED: TypeError
        r#"Import attribute "{key}" with value "{value}" is not supported in {url}"#;
    ERR_INPUT_TYPE_NOT_ALLOWED: Error "--input-type can only be used with string input via --eval, --print, or STDIN";
    ERR_INVALID_MODULE: Error "{message}";
    ERR_INVALID_MODULE_SPECIFIER: TypeError r#"Invalid module "{specifier}" {reason}{importer}"#;
    ERR_INVALID_PACKAGE_CONFIG: Error "Invalid package config {place}.{reason}";
    ERR_INVALID_PACKAGE_TARGET: Error r#"Invalid "{field}" {target} in the package config {path}{importer}{hint}"#;
    ERR_INVALID_RETURN_PROPERTY_VALUE: TypeError
        r#"Expected {expected} to be returned for the "{property}" from the "{hook}" hook but got {received}."#;
    ERR_INVALID_TYPESCRIPT_SYNTAX: SyntaxError "{message}";
    ERR_LOADER_CHAIN_INCOMPLETE: Error
        r#""{hook}" did not call the next hook in its chain and did not explicitly signal a short circuit. If this is intentional, include `shortCircuit: true` in the hook's return."#;
    ERR_MODULE_LINK_MISMATCH: TypeError "{message}";
    ERR_MODULE_NOT_FOUND: Error "Cannot find {kind} '{name}' imported from {importer}";
    ERR_PACKAGE_IMPORT_NOT_DEFINED: TypeError
        r#"Package import specifier "{name}" is not defined{place} imported from {file}"#;
    ERR_PACKAGE_PATH_NOT_EXPORTED: Error "{problem} in {path}{importer}";
    ERR_REQUIRE_ASYNC_MODULE: Error
        "require() cannot be used on an ESM graph with top-level await. Use import() instead.{advice}\nRequired module: {file}{requirers}";
    ERR_REQUIRE_CYCLE_MODULE: Error "Cannot {load} in a cycle.{requirer}";
    ERR_REQUIRE_ESM: Error "require() of ES Module {file}{requirer} not supported.\n{advice}";
    ERR_SCRIPT_EXECUTION_INTERRUPTED: Error "Script execution was interrupted by `SIGINT`";
    ERR_SCRIPT_EXECUTION_TIMEOUT: Error "Script execution timed out after {milliseconds}ms";
    ERR_SOURCE_PHASE_NOT_DEFINED: SyntaxError "Source phase import object is not defined for module '{url}'";
    ERR_TEST_FAILURE: Error "{message}";
    ERR_UNKNOWN_BUILTIN_MODULE: Error "No such built-in module: {name}";
    ERR_UNKNOWN_FILE_EXTENSION: TypeError r#"Unknown file extension "{extension}" for {path}"#;
    ERR_UNKNOWN_MODULE_FORMAT: RangeError "Unknown module format: {other} for URL {url}";
    ERR_UNSUPPORTED_DIR_IMPORT: Error
        "Directory import '{path}' is not supported resolving ES modules imported from {importer}";
    ERR_UNSUPPORTED_ESM_URL_SCHEME: Error
        "Only URLs with a scheme in: {schemes} are supported by the default ESM loader. Received protocol '{scheme}:'";
    ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING: Error
        r#"Stripping types is currently unsupported for files under node_modules, for "{file}""#;
    ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX: SyntaxError "{message}";
    ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING: TypeError "A dynamic import callback was not specified.";
    ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG: TypeError
        "A dynamic import callback was invoked without --experimental-vm-modules";
    ERR_VM_MODULE_ALREADY_LINKED: Error "Module has already been linked";
    ERR_VM_MODULE_CACHED_DATA_REJECTED: Error "cachedData buffer was rejected";
    ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA: Error "Cached data cannot be created for a module which has been evaluated";
    ERR_VM_MODULE_DIFFERENT_CONTEXT: Error "Linked modules must use the same context";
    ERR_VM_MODULE_LINK_FAILURE: Error "request for '{specifier}' {fault}";
    ERR_VM_MODULE_NOT_MODULE: Error "Provided module is not an instance of Module";
    ERR_VM_MODULE_STATUS: Error "Module status must {requirement}";
    ERR_WEBASSEMBLY_RESPONSE: TypeError "WebAssembly response {fault}";
    ERR_UNSUPPORTED_RESOLVE_REQUEST: TypeError
        r#"Failed to resolve module specifier "{specifier}" from "{parent}": Invalid relative URL or base scheme is not hierarchical."#;
}
