using System;
using System.Collections.Generic;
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
    private readonly Dictionary<long, Term> variables = [];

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
        Candidate chosen = member.Choose(
            Array.ConvertAll(arguments, argument => argument.Shape),
            Array.ConvertAll(arguments, argument => argument.ShapeInScheme));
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
            { Field: { } field } when rest is [var value] =>
                Expression.Assign(Expression.Field(receiver, field), value),
            { Method: MethodInfo { IsSpecialName: true } setter } when rest is [var value]
                && setter.Name.StartsWith("set_", StringComparison.Ordinal) =>
                Expression.Assign(Expression.Property(receiver, setter), value),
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
        ("equal?" or "eqv?", [var first, var second]) => new(Term.Same(first, second)),
        ("=" or "string=?" or "char=?", [_, _, ..]) => Compare(ExpressionType.Equal, operands),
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

    private static Term Compare(ExpressionType comparison, Term[] operands) => operands switch
    {
        [var first, var second] => new(Term.Binary(comparison, first, second)),
        _ => Term.Share(operands, [], shared => new(Expression.AndAlso(
            Compare(comparison, shared[..2]).Natural, Compare(comparison, shared[1..]).Natural))),
    };

    private static Term Either(Term first, Term second) => Conversions.Plain(first.Natural.Type) == typeof(bool)
        ? new(Expression.OrElse(first.Truth, second.Truth)) { IsOnlyTruth = second.Natural.Type != typeof(bool) }
        : new(Expression.Coalesce(first.Decided.Natural, second.As(first.Natural.Type)));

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
            ("or", _) => Either(Build(node[1]), Build(node[2])),
            ("number", [_, Type type, var key]) => new(Expression.Convert(Build(key).As(type), typeof(long))),
            ("variable", [_, long key]) => variables[key],
            ("substitute", [_, long key, var body, var value]) => Bind(key, Build(value), body),
            ("let", [_, long key, var body, var value]) =>
                Term.Share([Build(value)], [], shared => Bind(key, shared[0], body)),
            ("initialise", [_, long key, var made, .. var steps]) => Initialise(key, Build(made), steps),
            _ => Choice(Build(node[1]), Build(node[2]), Build(node[3])),
        };
    }

    private Term Bind(long variable, Term value, object body)
    {
        variables[variable] = value;
        return Build(body);
    }

    private Term Initialise(long variable, Term made, object[] steps)
    {
        Term self = new(Expression.Parameter(made.Natural.Type));
        MemberBinding Setting(object step) => Bind(variable, self, step).Natural is BinaryExpression
        { NodeType: ExpressionType.Assign, Left: MemberExpression place } setting && place.Expression == self.Natural
            ? Expression.Bind(place.Member, setting.Right)
            : throw new ConversionFailure("it does more to a new object than set its properties");
        return made.Natural is NewExpression construction
            ? new(Expression.MemberInit(construction, Array.ConvertAll(steps, Setting)))
            : throw new ConversionFailure("it has several expressions in a row");
    }
}
