//! What a project's resources, attributes and other settings do, or how they are refused.

use super::EXE;
use crate::support::machine::{Machine, assert_logs};
use crate::support::{Outcome, library, program};

fn resx(greeting: &str) -> String {
    format!(r#"<root><data name="greeting"><value>{greeting}</value></data></root>"#)
}

#[test]
fn resources_and_attributes_are_those_of_a_csharp_project() {
    let machine = Machine::with_sdk();
    let files = &machine.files;
    let properties = r#"<RootNamespace>Root</RootNamespace><Version>1.2.3-beta</Version>
        <Company>"Quotes" &amp; \ Sön</Company><Description>Two
        lines</Description><NeutralLanguage>en</NeutralLanguage><Product>Both</Product>
        <AssemblyTitle>Both</AssemblyTitle>"#;
    let items = r#"<EmbeddedResource Include="my däta/*.txt" />
        <EmbeddedResource Include="empty.bin" LogicalName="named" />
        <AssemblyMetadata Include="key" Value="value" /><InternalsVisibleTo Include="Tests" />
        <AssemblyAttribute Include="System.CLSCompliantAttribute">
          <_Parameter1>false</_Parameter1><_Parameter1_IsLiteral>true</_Parameter1_IsLiteral>
        </AssemblyAttribute>
        <AssemblyAttribute Include="System.Runtime.InteropServices.DefaultDllImportSearchPaths">
          <_Parameter1>System.Runtime.InteropServices.DllImportSearchPath.SafeDirectories</_Parameter1>
          <_Parameter1_IsLiteral>true</_Parameter1_IsLiteral>
        </AssemblyAttribute>
        <AssemblyAttribute Include="System.ComponentModel.DefaultValue">
          <_Parameter1>7</_Parameter1><_Parameter1_TypeName>System.Int32</_Parameter1_TypeName>
        </AssemblyAttribute>
        <AssemblyAttribute Include="System.Diagnostics.CodeAnalysis.ExcludeFromCodeCoverage" Justification="why" />"#;
    let properties = &format!(
        "{properties}<Copyright>{}</Copyright>",
        "© ".repeat(50) + "end"
    );
    machine.project("Scm", properties, items);
    files.write("Scm/scm.sld", library("words", "", "", ""));
    machine.csharp_project("Cs", properties, items, "");
    for project in ["Scm", "Cs"] {
        files.write(&format!("{project}/my däta/words.txt"), "one");
        files.write(&format!("{project}/empty.bin"), "");
        files.write(&format!("{project}/Texts.resx"), resx("Hello"));
        files.write(&format!("{project}/Texts.de.resx"), resx("Hallo"));
    }
    let references = r#"<ProjectReference Include="../Scm/Scm.scmproj;../Cs/Cs.csproj" />"#;
    machine.csharp_project("App", EXE, references, include_str!("Describe.cs"));
    let with_cultures = |line| {
        let mut command = machine.command(line);
        command.env_remove("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT");
        Outcome::of(command, "").succeeds()
    };
    assert_logs(&with_cultures("dotnet build App"), " 0 Warning(s)");
    let describe = "dotnet App/bin/Debug/net10.0/App.dll";
    let (of_scheme, of_csharp) = (format!("{describe} Scm"), format!("{describe} Cs"));
    let description = with_cultures(&of_scheme).stdout;
    assert_eq!(description, with_cultures(&of_csharp).stdout);
    insta::assert_snapshot!(description);

    files.write("Scm/my däta/words.txt", "two");
    with_cultures("dotnet build App --no-restore");
    assert_logs(&with_cultures(&of_scheme), "words.txt: two");
    with_cultures("dotnet build App --no-restore -p:Copyright=Mine");
    assert_logs(
        &with_cultures(&of_scheme),
        "AssemblyCopyrightAttribute Mine",
    );
}

#[test]
fn a_program_reads_its_own_resource() {
    let machine = Machine::with_sdk();
    machine.project(
        "app",
        EXE,
        r#"<EmbeddedResource Include="data/words.txt" />"#,
    );
    machine.files.write("app/data/words.txt", "some words");
    let imports = "(only (clr System.Reflection.Assembly) Load GetManifestResourceStream)
                   (only (clr System.IO.StreamReader) new ReadToEnd)";
    let main = r#"(display (ReadToEnd (new (GetManifestResourceStream (Load "app") "app.data.words.txt"))))"#;
    machine.files.write("app/main.scm", program(imports, main));
    machine.run("dotnet run --project app").prints("some words");
}

#[test]
fn what_is_not_supported_is_reported_even_after_a_build() {
    let machine = Machine::with_sdk();
    let for_csharp = "<Nullable>enable</Nullable><ImplicitUsings>enable</ImplicitUsings>";
    machine.project("app", &format!("{EXE}{for_csharp}"), "");
    machine.files.write("app/main.scm", "1");
    assert_logs(&machine.run("dotnet build app").succeeds(), " 0 Warning(s)");
    let build = |options: &str| machine.run(&format!("dotnet build app --no-restore {options}"));

    let refused = build("-p:Win32Resource=a.res -p:StartupObject=Main").exits_with(1);
    assert_logs(
        &refused,
        "error SCM453: a Scheme project does not support Win32Resource, StartupObject",
    );
    let ignored = build("-p:GenerateDocumentationFile=true -p:ApplicationIcon=a.ico").succeeds();
    assert_logs(&ignored, "warning SCM454: ApplicationIcon has no effect");
    assert_logs(&ignored, " 1 Warning(s)");
    assert!(machine.files.path("app/bin/Debug/net10.0/app.xml").exists());
    assert!(machine.files.path("app/bin/Debug/net10.0/app.pdb").exists());
    let trimmed = machine.run("dotnet publish app -p:PublishTrimmed=true");
    assert_logs(&trimmed.exits_with(1), "error SCM453");

    let items = r#"<EmbeddedResource Include="main.scm;app.scmproj" LogicalName="same" />
                   <AssemblyAttribute Include="System.Reflection.AssemblyCompany" />"#;
    machine.project("app", EXE, items);
    let refused = build("-v:q").exits_with(1);
    assert_logs(&refused, "error SCM453: two resources are named same");
    assert_logs(&refused, "AssemblyCompanyAttribute twice");
    let attribute = r#"<AssemblyAttribute Include="System.CLSCompliant"><_Parameter1>maybe</_Parameter1></AssemblyAttribute>"#;
    machine.project("app", EXE, attribute);
    let refused = build("-v:q").exits_with(1);
    assert_logs(
        &refused,
        "System.CLSCompliant: no constructor takes its parameters",
    );
    machine.project("app", EXE, r#"<EmbeddedResource Include="absent.txt" />"#);
    assert_logs(&build("-v:q").exits_with(1), "absent.txt: No such file");
}
