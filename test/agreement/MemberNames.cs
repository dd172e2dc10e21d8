// Each line of input is a type and the names that the compiler exports for it. Prints where the runtime disagrees.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

Type members = typeof(Feersum.Pair).Assembly.GetType("Feersum.Members")!;
Assembly[] framework = [typeof(object).Assembly, typeof(System.Numerics.Vector2).Assembly];

while (Console.ReadLine()?.Split(' ') is [string typeName, .. string[] exports])
{
    Type type = framework.Select(assembly => assembly.GetType(typeName)).First(found => found is not null);
    bool IsUnknown(string name) => Call<ICollection>("Named", type, name, BindingFlags.Default).Count == 0;
    foreach (string name in exports.Where(IsUnknown))
    {
        Console.WriteLine($"only the compiler has {typeName}.{name}");
    }

    // An array's own methods are reached as `Item` and `set-Item!`.
    IEnumerable<string> methods = Call<IEnumerable<MethodInfo>>("MethodsOf", type, BindingFlags.Default)
        .Where(method => !method.DeclaringType.IsArray)
        .Select(method => Call<string>("NameOf", method));
    foreach (string name in methods.Except(exports))
    {
        Console.WriteLine($"only the runtime has {typeName}.{name}");
    }
}

T Call<T>(string name, params object[] arguments) =>
    (T)members.GetMethod(name, BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic)
        .Invoke(null, arguments);
