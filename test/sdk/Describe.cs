// Lists the resources and attributes of the assembly that the argument names.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Resources;

var assembly = Assembly.Load(args[0]);
Console.WriteLine(assembly.GetName().Version);
foreach (string name in assembly.GetManifestResourceNames().Order())
{
    if (!name.StartsWith("feersum.", StringComparison.OrdinalIgnoreCase) && !name.EndsWith(".resources"))
    {
        Console.WriteLine($"{name}: {new StreamReader(assembly.GetManifestResourceStream(name)).ReadToEnd()}");
    }
}

var texts = new ResourceManager("Root.Texts", assembly);
Console.WriteLine(texts.GetString("greeting", new CultureInfo("en")));
Console.WriteLine(texts.GetString("greeting", new CultureInfo("de-AT")));

string[] ofCompilers = ["CompilationRelaxationsAttribute", "RuntimeCompatibilityAttribute", "DebuggableAttribute"];
foreach (var attribute in assembly.GetCustomAttributesData().OrderBy(it => it.AttributeType.Name))
{
    if (!ofCompilers.Contains(attribute.AttributeType.Name))
    {
        Console.WriteLine(
            $"{attribute.AttributeType.Name} "
            + string.Join(", ", attribute.ConstructorArguments.Select(it => it.Value))
            + string.Concat(attribute.NamedArguments.Where(it => it.MemberName != "FrameworkDisplayName")));
    }
}
