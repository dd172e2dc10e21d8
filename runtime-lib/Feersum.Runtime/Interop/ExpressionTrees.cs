using System;
using System.Linq.Expressions;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Makes an <see cref="Expression"/> of a <c>clr-lambda</c>, from the description that
/// <c>src/2-bind/foreign/trees.rs</c> gives of its body. Members are chosen by the declared types of their arguments.
/// </summary>
internal sealed class ExpressionTrees
{
    private readonly ParameterExpression[] parameters;

    private ExpressionTrees(MethodInfo invoke) => parameters =
        Array.ConvertAll(invoke.GetParameters(), each => Expression.Parameter(each.ParameterType, each.Name));

    /// <param name="types">Those of the parameters, and then that of the result.</param>
    public static Type DelegateType(Type[] types) => Expression.GetDelegateType(types);

    public static object Of(TypedProcedure procedure, Type delegateType)
    {
        try
        {
            if (procedure.Tree is not Procedure describe)
            {
                throw new ConversionFailure($"it has {procedure.Tree}");
            }

            var trees = new ExpressionTrees(procedure.Method);
            Type result = procedure.Method.ReturnType;
            Expression body = trees.Build(Machine.CallFromHost(describe, [])).As(result);
            Type wanted = delegateType.GetMethod("Invoke")!.ReturnType;
            body = result.IsValueType && result != wanted ? Expression.Convert(body, wanted) : body;
            return Expression.Lambda(delegateType, body, trees.parameters);
        }
        catch (Exception failure) when (failure is ConversionFailure or InvalidOperationException or ArgumentException)
        {
            throw new ConversionFailure($"{procedure} can't be an expression tree: {failure.Message}");
        }
    }

    private static Term Call(object callee, Term[] arguments)
    {
        Member member = callee as Member ?? ((Message)callee).In(arguments[0].Natural.Type)
            ?? throw new ConversionFailure($"it uses a member that {TypeNames.Of(arguments[0].Natural.Type)} lacks");
        Candidate chosen = member.Choose(Array.ConvertAll(arguments, argument => argument.Shape));
        Overload overload = chosen.Overload;
        if (chosen.IsExpanded || overload.TakesSpans || overload.Signature.HasOutputs)
        {
            throw new ConversionFailure($"it calls {member} with a span, `params`, `out` or `ref`");
        }

        Formal[] formals = overload.Signature.Formals;
        var all = new Expression[formals.Length];
        for (int i = 0; i < all.Length; i++)
        {
            all[i] = chosen.ArgumentFor(i) is >= 0 and var index ? arguments[index].As(formals[i].Type)
                : formals[i].Default is { } value ? Expression.Constant(value, formals[i].Type)
                : Expression.Default(formals[i].Type);
        }

        (Expression? receiver, Expression[] rest) = overload.HasReceiver ? (all[0], all[1..]) : (null, all);
        return new(overload switch
        {
            { Field: { } field } when rest is [] => Expression.Field(receiver, field),
            { Method: MethodInfo { IsSpecialName: true } getter } when rest is [] =>
                Expression.Property(receiver, getter),
            { Method: MethodInfo method } when method.ReturnType != typeof(void) =>
                Expression.Call(receiver, method, rest),
            { Method: ConstructorInfo constructor } => Expression.New(constructor, rest),
            _ => throw new ConversionFailure($"it calls {member}, which gives nothing that an expression can use"),
        });
    }

    private static Term Choice(Term test, Term consequent, Term alternative)
    {
        if (consequent.Natural.Type == typeof(bool) && alternative.Value == Box.False)
        {
            return new(Expression.AndAlso(test.Truth, consequent.Natural));
        }

        Type type = Term.Common(consequent, alternative);
        return new(Expression.Condition(test.Truth, consequent.As(type), alternative.As(type)));
    }

    private static Term Apply(string name, Term[] operands) => (name, operands) switch
    {
        ("not", [var only]) => new(Expression.Not(only.Truth)),
        ("zero?", [var only]) => Compare(ExpressionType.Equal, [only, Term.Of(0L)]),
        ("positive?", [var only]) => Compare(ExpressionType.GreaterThan, [only, Term.Of(0L)]),
        ("negative?", [var only]) => Compare(ExpressionType.LessThan, [only, Term.Of(0L)]),
        ("even?", [var only]) => Apply("zero?", [Apply("remainder", [only, Term.Of(2L)])]),
        ("odd?", _) => Apply("not", [Apply("even?", operands)]),
        ("=" or "equal?" or "eqv?" or "string=?" or "char=?", [_, _, ..]) => Compare(ExpressionType.Equal, operands),
        ("<", [_, _, ..]) => Compare(ExpressionType.LessThan, operands),
        ("<=", [_, _, ..]) => Compare(ExpressionType.LessThanOrEqual, operands),
        (">", [_, _, ..]) => Compare(ExpressionType.GreaterThan, operands),
        (">=", [_, _, ..]) => Compare(ExpressionType.GreaterThanOrEqual, operands),
        ("+", [_, ..]) => Fold(ExpressionType.AddChecked, operands),
        ("*", [_, ..]) => Fold(ExpressionType.MultiplyChecked, operands),
        ("-", [var only]) => Fold(ExpressionType.SubtractChecked, [Term.Of(0L), only]),
        ("-", [_, ..]) => Fold(ExpressionType.SubtractChecked, operands),
        ("/", [var first, var second]) when !Term.IsInteger(Term.Common(first, second)) =>
            Fold(ExpressionType.Divide, operands),
        ("/", _) => throw new ConversionFailure("it divides integers with `/`, and .NET has no ratios"),
        ("quotient" or "truncate-quotient", [var first, var second]) when Term.IsInteger(Term.Common(first, second)) =>
            Fold(ExpressionType.Divide, operands),
        ("remainder" or "truncate-remainder", [_, _]) => Fold(ExpressionType.Modulo, operands),
        ("string-append", [_, ..]) => Join(operands),
        _ => throw new ConversionFailure($"it calls `{name}`"),
    };

    private static Term Fold(ExpressionType operation, Term[] operands)
    {
        Term result = operands[0];
        foreach (Term next in operands.AsSpan(1))
        {
            result = new(Term.Binary(operation, result, next));
        }

        return result;
    }

    private static Term Compare(ExpressionType comparison, Term[] operands)
    {
        Expression first = Term.Binary(comparison, operands[0], operands[1]);
        return new(
            operands.Length == 2 ? first : Expression.AndAlso(first, Compare(comparison, operands[1..]).Natural));
    }

    /// <summary>As C# writes <c>+</c> of strings, which is what translators of queries know.</summary>
    private static Term Join(Term[] parts) => parts is [var only] ? only : new(Expression.Add(
        Join(parts[..^1]).As(typeof(string)),
        parts[^1].As(typeof(string)),
        typeof(string).GetMethod(nameof(string.Concat), [typeof(string), typeof(string)])));

    private Term Build(object description)
    {
        object[] node = Lists.ToArray(description, Site.None);
        Term[] Parts(int first) => Array.ConvertAll(node[first..], Build);
        return (((Symbol)node[0]).Name, node) switch
        {
            ("parameter", [_, long index]) => new(parameters[index]),
            ("value", [_, var value]) => Term.Of(value),
            ("is", [_, Type type, var tested]) => new(Expression.TypeIs(Build(tested).Natural, type)),
            ("member", _) => Call(node[1], Parts(2)),
            ("apply", [_, Symbol name, ..]) => Apply(name.Name, Parts(2)),
            ("or", _) when Parts(1) is [var first, var second] => first.Natural.Type == typeof(bool)
                ? new(Expression.OrElse(first.Natural, second.As(typeof(bool))))
                : new(Expression.Coalesce(first.Natural, second.As(first.Natural.Type))),
            _ => Choice(Build(node[1]), Build(node[2]), Build(node[3])),
        };
    }
}
