//! Not written yet.

pub(crate) fn exports(exports: &mut minode_host::Exports<'_>) {
    exports.nest("console", |console| {
        console.raw("log", |_, args, context| {
            let parts = args.iter().map(|arg| crate::inspect::inspect(arg, context)).collect::<Result<Vec<_>, _>>()?;
            crate::stdio::print(1, (parts.join(" ") + "\n").as_bytes(), context)
                .map(|()| boa_engine::JsValue::undefined())
        });
    });
}
