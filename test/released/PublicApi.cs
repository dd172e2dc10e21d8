// Prints a line for each type and member that another assembly can use, with all that it depends on.
using System;
using System.Linq;
using System.Reflection;

const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

Assembly[] assemblies = [typeof(Feersum.Procedure).Assembly, typeof(Feersum.Hosting.Engine).Assembly];
var lines = assemblies.SelectMany(assembly => assembly.GetExportedTypes())
    .SelectMany(type => type.GetMembers(Declared).Select(Describe).OfType<string>().Prepend(Header(type)).Select(text => $"{type}: {text}"));
foreach (string line in lines.Order(StringComparer.Ordinal))
{
    Console.WriteLine(line.Replace("Feersum.CompilerServices.", "").Replace("System.", ""));
}

static string Header(Type type) => $"{Word(type.IsAbstract, "abstract")}{Word(type.IsSealed, "sealed")}type, from {type.BaseType}";

static string Describe(MemberInfo member) => member switch
{
    FieldInfo field when field.IsPublic || field.IsFamily =>
        $"{Word(field.IsStatic, "static")}{Word(field.IsInitOnly, "readonly")}{field.FieldType} {field.Name}{(field.IsLiteral ? $" = {field.GetRawConstantValue()}" : "")}",
    MethodBase method when method.IsPublic || method.IsFamily =>
        $"{Word(method.IsStatic, "static")}{Word(method.IsAbstract, "abstract")}{Word(method.IsVirtual && !method.DeclaringType.IsSealed, "virtual")}"
        + $"{(method as MethodInfo)?.ReturnType ?? typeof(void)} {method.Name}({string.Join(", ", method.GetParameters().Select(parameter => parameter.ParameterType))})",
    _ => null,
};

static string Word(bool applies, string word) => applies ? word + " " : "";
