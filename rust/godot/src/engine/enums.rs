//! Gives a class enums that scripts can name, such as `MapGenerator.Algorithm`, with their help.
//!
//! gdext 0.5 declares only loose constants. So this calls what its `#[constant]` expands to, which
//! is no stable part of gdext: check it when updating.
//!
//! Properties and arguments stay plain integers. GDScript warns wherever an integer is given for an
//! enum, and an unknown value should get our own error.

use godot::prelude::*;
use godot::private::{__GODOT_DOCS_REGISTRY, DocsItem, DocsShard, InherentImplDocs};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};

/// One constant of an enum.
pub(crate) struct Enumerator {
    name: &'static str,
    value: i64,
    /// In the BBCode of Godot's class reference.
    help: &'static str,
}

impl Enumerator {
    pub(crate) fn new(name: &'static str, value: i64, help: &'static str) -> Self {
        Self { name, value, help }
    }
}

/// To be called once the class is registered, and before the editor reads its help.
pub(crate) fn register_enum<Class: GodotClass>(name: &str, values: &[Enumerator]) {
    let kind = ConstantKind::Enum {
        name: name.into(),
        enumerators: constants(values),
    };
    ExportConstant::new(Class::class_id(), kind).register();
    add_help::<Class>(&format!(r#"enum="{name}""#), values);
}

/// Like [`register_enum`], for values that are bits to combine.
pub(crate) fn register_flags<Class: GodotClass>(name: &str, values: &[Enumerator]) {
    let kind = ConstantKind::Bitfield {
        name: name.into(),
        flags: constants(values),
    };
    ExportConstant::new(Class::class_id(), kind).register();
    add_help::<Class>(&format!(r#"enum="{name}" is_bitfield="true""#), values);
}

fn constants(values: &[Enumerator]) -> Vec<IntegerConstant> {
    values
        .iter()
        .map(|entry| IntegerConstant::new(entry.name, entry.value))
        .collect()
}

fn add_help<Class: GodotClass>(attributes: &str, values: &[Enumerator]) {
    let to_xml = |Enumerator { name, value, help }: &Enumerator| {
        let help = GString::from(*help).xml_escape();
        format!(r#"<constant name="{name}" value="{value}" {attributes}>{help}</constant>"#)
    };
    let xml: String = values.iter().map(to_xml).collect();
    let docs = InherentImplDocs {
        methods_xml: "",
        signals_xml: "",
        constants_xml: xml.leak(),
    };
    if let Ok(mut registry) = __GODOT_DOCS_REGISTRY.lock() {
        registry.push(DocsShard::new::<Class>(DocsItem::InherentImpl(docs)));
    }
}
