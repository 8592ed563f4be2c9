//! Notices that a script has failed. The engine only logs that, and the call returns as if all were
//! well.

use godot::classes::{ClassDb, GDScript, Os};
use godot::prelude::*;

/// `Logger` is newer than the API that the library is built against, so a script extends it.
const LOGGER: &str = "extends Logger
var thread := OS.get_thread_caller_id()
var first := ''
func _log_error(_function: String, file: String, line: int, code: String, reason: String, _notify: bool, type: int, traces: Array[ScriptBacktrace]) -> void:
\tif type != ERROR_TYPE_WARNING and OS.get_thread_caller_id() == thread and not first:
\t\t# push_error and the engine's own errors give a place in C++.
\t\tfor trace in traces:
\t\t\tif not trace.is_empty():
\t\t\t\tfile = trace.get_frame_file(0)
\t\t\t\tline = trace.get_frame_line(0)
\t\tfirst = '%s (%s:%d)' % [reason if reason else code, file, line]
";

/// Returns the first error that this thread logged during `work`. Before Godot 4.5, which added
/// `Logger`, it always returns `None`.
pub(crate) fn first_error_in(work: impl FnOnce()) -> Option<String> {
    if !ClassDb::singleton().class_exists("Logger") {
        work();
        return None;
    }
    let logger = new_logger();
    Os::singleton().call("add_logger", std::slice::from_ref(&logger));
    work();
    Os::singleton().call("remove_logger", std::slice::from_ref(&logger));

    let logger = logger.try_to::<Gd<RefCounted>>().ok()?;
    let error = logger.get("first").to_string();
    (!error.is_empty()).then_some(error)
}

fn new_logger() -> Variant {
    let mut script = GDScript::new_gd();
    script.set_source_code(&format!("@tool\n{LOGGER}"));
    script.reload();
    script.call("new", &[])
}
