using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The primitives under <c>(feersum sandboxes)</c>. Those that use a sandbox's values are never reached at build
/// time, where <see cref="IsInSandbox"/> is false.
/// </summary>
public static class SandboxPrimitives
{
    [Primitive("%in-sandbox?", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsInSandbox() => SandboxValues.Current is not null;

    /// <summary>False if the key has no value yet.</summary>
    [Primitive("%sandbox-ref", Effect.Reads, BuildTime.Runs)]
    public static object Find(object key) => SandboxValues.Current!.Find(key) ?? Box.False;

    [Primitive("%sandbox-intern!", Effect.Writes, BuildTime.Runs)]
    public static object Intern(object key, object value) => SandboxValues.Current!.Intern(key, value);

    [Primitive("%sandbox-set!", Effect.Writes, BuildTime.Runs)]
    public static void Set(object key, object value) => SandboxValues.Current!.Set(key, value);

    /// <summary>A parameter that each sandbox sets for itself.</summary>
    /// <param name="initial">It isn't converted. All the sandboxes have it, so it must be immutable.</param>
    [Primitive("%make-sandbox-parameter", Effect.Allocates, BuildTime.Runs)]
    public static Procedure MakeParameter(object initial, Procedure converter) =>
        new SandboxParameter(initial, converter);

    private sealed class SandboxParameter : Parameter
    {
        private readonly object initial;

        public SandboxParameter(object initial, Procedure converter)
            : base(initial, converter) => this.initial = initial;

        protected override object Outermost
        {
            get => SandboxValues.Current is { } values ? values.Find(this) ?? initial : base.Outermost;
            set
            {
                if (SandboxValues.Current is { } values)
                {
                    values.Set(this, value);
                }
                else
                {
                    base.Outermost = value;
                }
            }
        }
    }
}
